// Lists the compiled kernels and what they were built with.
#include <bit>
#include <cstdio>
#include <string>

#include "binding/modules.h"

namespace binding {
namespace {

std::string CompilerName() {
#ifdef __clang__
  return "clang " + std::to_string(__clang_major__) + "." + std::to_string(__clang_minor__);
#else
  return "gcc " + std::to_string(__GNUC__) + "." + std::to_string(__GNUC_MINOR__);
#endif
}

// As JSON, since making hundreds of objects through Node-API would slow every command's start.
Napi::Value ListKernels(const Info &info) {
  std::string json;
  for (size_t i = 0; i < sha1scope_kernel_count(); i++) {
    const sha1scope_kernel *kernel = sha1scope_kernel_at(i);
    const auto text = [](bool value) { return value ? "true" : "false"; };
    char item[256];
    std::snprintf(item, sizeof item,
                  R"(%c{"id":"%s","compress":"%s","isa":"%s","budget":%u,"width":%u,)"
                  R"("supported":%s,"default":%s,"defaultMany":%s,"pairDefault":%s})",
                  i == 0 ? '[' : ',', kernel->id, kernel->compress, kernel->isa, kernel->budget,
                  kernel->width, text(sha1scope_kernel_supported(kernel)),
                  text(kernel == sha1scope_kernel_default()),
                  text(kernel == sha1scope_kernel_default_many()), text(kernel->pair_default));
    json += item;
  }
  const Napi::Value parse = info.Env().Global().Get("JSON").ToObject().Get("parse");
  return parse.As<Napi::Function>()({Napi::String::New(info.Env(), json + "]")});
}

// (features) -> those that are left
Napi::Value HideCpuFeatures(const Info &info) {
  sha1scope_hide_cpu_features(info[0].As<Napi::Number>());
  return Napi::Number::New(info.Env(), sha1scope_cpu_features());
}

}  // namespace

const sha1scope_kernel *RunnableKernel(const Napi::Value &id) {
  if (!id.IsString()) throw Napi::TypeError::New(id.Env(), "a kernel id must be a string");
  const std::string name = id.As<Napi::String>();
  const sha1scope_kernel *kernel = sha1scope_kernel_find(name.c_str());
  if (!kernel || !sha1scope_kernel_supported(kernel)) {
    throw Napi::Error::New(id.Env(), "kernel " + name + " cannot run here");
  }
  return kernel;
}

void RegisterKernels(Napi::Env env, Napi::Object exports) {
  exports["listKernels"] = Napi::Function::New(env, ListKernels);
  exports["hideCpuFeatures"] = Napi::Function::New(env, HideCpuFeatures);
  exports["compiler"] = CompilerName();
  exports["bigEndian"] = std::endian::native == std::endian::big;
}

}  // namespace binding
