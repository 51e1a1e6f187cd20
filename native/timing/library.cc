#include "timing/library.h"

#include <stdexcept>

#ifdef _WIN32
#include <windows.h>

#include <filesystem>
#include <system_error>
#else
#include <dlfcn.h>
#endif

namespace timing {
namespace {

#ifdef _WIN32

void *Open(const std::string &path) {
  const std::filesystem::path wide(std::u8string(path.begin(), path.end()));
  if (void *library = LoadLibraryW(wide.c_str())) return library;
  throw std::runtime_error(std::system_category().message(static_cast<int>(GetLastError())));
}

void *Symbol(void *library, const char *name) {
  return reinterpret_cast<void *>(GetProcAddress(static_cast<HMODULE>(library), name));
}

#else

// Node exports an OpenSSL of its own, which would otherwise answer a rival's calls to libcrypto.
#ifdef RTLD_DEEPBIND
constexpr int kOwnSymbolsFirst = RTLD_DEEPBIND;
#else
constexpr int kOwnSymbolsFirst = 0;
#endif

void *Open(const std::string &path) {
  if (void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | kOwnSymbolsFirst)) {
    return library;
  }
  throw std::runtime_error(dlerror());
}

void *Symbol(void *library, const char *name) { return dlsym(library, name); }

#endif

template <typename Function>
bool Bind(void *library, const char *name, Function &function) {
  function = reinterpret_cast<Function>(Symbol(library, name));
  return function != nullptr;
}

}  // namespace

Core LoadCore(const std::string &path) {
  void *library = Open(path);
  Core core;
  if (Bind(library, "sha1scope_kernel_find", core.find) &&
      Bind(library, "sha1scope_kernel_supported", core.supported) &&
      Bind(library, "sha1scope_init", core.calls.init) &&
      Bind(library, "sha1scope_update", core.calls.update) &&
      Bind(library, "sha1scope_final", core.calls.finish) &&
      Bind(library, "sha1scope_update_many", core.calls.update_many)) {
    return core;
  }
  throw std::runtime_error("the library does not export the core's functions");
}

HashEach LoadHashEach(const std::string &path) {
  return reinterpret_cast<HashEach>(Symbol(Open(path), "sha1scope_hash_each"));
}

Rival LoadRival(const std::string &path) {
  void *library = Open(path);
  for (const std::string prefix : {"SHA1DC", "SHA1_"}) {
    Rival rival{nullptr, nullptr, nullptr, prefix == "SHA1DC"};
    if (Bind(library, (prefix + "Init").c_str(), rival.init) &&
        Bind(library, (prefix + "Update").c_str(), rival.update) &&
        Bind(library, (prefix + "Final").c_str(), rival.finish)) {
      return rival;
    }
  }
  throw std::runtime_error(
      "it exports neither SHA1DCInit, SHA1DCUpdate and SHA1DCFinal, nor SHA1_Init, SHA1_Update and "
      "SHA1_Final");
}

}  // namespace timing
