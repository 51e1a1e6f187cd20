// A shared library, which stays loaded until the process ends.
#pragma once

#include <stdexcept>
#include <string>

#ifdef _WIN32
#include <windows.h>

#include <filesystem>
#include <system_error>
#else
#include <dlfcn.h>
#endif

namespace timing {

class Library {
 public:
  // Throws std::runtime_error with the cause.
  explicit Library(const std::string &path) {
#ifdef _WIN32
    const std::filesystem::path wide(std::u8string(path.begin(), path.end()));
    handle_ = LoadLibraryW(wide.c_str());
    if (!handle_) throw std::runtime_error(std::system_category().message(GetLastError()));
#else
    int flags = RTLD_NOW | RTLD_LOCAL;
#ifdef RTLD_DEEPBIND
    flags |= RTLD_DEEPBIND;  // or Node's own OpenSSL would answer a rival's calls to libcrypto
#endif
    handle_ = dlopen(path.c_str(), flags);
    if (!handle_) throw std::runtime_error(dlerror());
#endif
  }

  // Points `function` at the export of this name, and returns whether there is one.
  template <typename Function>
  bool Bind(const std::string &name, Function &function) const {
#ifdef _WIN32
    void *const symbol = reinterpret_cast<void *>(GetProcAddress(HMODULE(handle_), name.c_str()));
#else
    void *const symbol = dlsym(handle_, name.c_str());
#endif
    function = reinterpret_cast<Function>(symbol);
    return symbol != nullptr;
  }

 private:
  void *handle_;
};

}  // namespace timing
