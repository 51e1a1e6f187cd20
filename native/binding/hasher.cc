// Hashing and block inspection. A context lives in a Uint8Array that native/hasher.ts keeps to
// itself: copying one is a memcpy, and no finalizer has to run when it is dropped.
#include <fcntl.h>

#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "binding/modules.h"

namespace binding {
namespace {

std::span<uint8_t> Bytes(const Napi::Value &value) {
  void *data = nullptr;
  size_t length = 0;
  if (napi_get_buffer_info(value.Env(), value, &data, &length) != napi_ok) {
    throw Napi::TypeError::New(value.Env(), "expected a Uint8Array");
  }
  return {static_cast<uint8_t *>(data), length};
}

uint8_t *ExactBytes(const Napi::Value &value, size_t length) {
  const std::span<uint8_t> bytes = Bytes(value);
  if (bytes.size() != length) throw Napi::RangeError::New(value.Env(), "wrong number of bytes");
  return bytes.data();
}

sha1scope_ctx *Context(const Napi::Value &value) {
  return reinterpret_cast<sha1scope_ctx *>(ExactBytes(value, sizeof(sha1scope_ctx)));
}

// (kernel, modes) -> context
Napi::Value Start(const Info &info) {
  Napi::Uint8Array storage = Napi::Uint8Array::New(info.Env(), sizeof(sha1scope_ctx));
  sha1scope_init(Context(storage), RunnableKernel(info[0]), info[1].As<Napi::Number>());
  return storage;
}

// Hashes bytes, or a string as UTF-8.
void Absorb(sha1scope_ctx *context, const Napi::Value &data) {
  constexpr size_t kLongestCharacter = 4;
  char text[4096];
  size_t length = 0;
  if (napi_get_value_string_utf8(data.Env(), data, text, sizeof text, &length) != napi_ok) {
    const std::span<uint8_t> bytes = Bytes(data);
    sha1scope_update(context, bytes.data(), bytes.size());
  } else if (length + kLongestCharacter < sizeof text) {
    sha1scope_update(context, text, length);
  } else {
    const std::string whole = data.As<Napi::String>();
    sha1scope_update(context, whole.data(), whole.size());
  }
}

// (context, data) -> attacked blocks so far
Napi::Value Update(const Info &info) {
  sha1scope_ctx *context = Context(info[0]);
  Absorb(context, info[1]);
  return Napi::Number::New(info.Env(), static_cast<double>(context->attacks));
}

// (context, digest) -> whether the message holds an attack
Napi::Value Finish(const Info &info) {
  sha1scope_ctx *context = Context(info[0]);
  uint8_t *digest = ExactBytes(info[1], SHA1SCOPE_DIGEST_BYTES);
  return Napi::Boolean::New(info.Env(), sha1scope_final(context, digest));
}

// (context, data, digest): Update and Finish in one call, on a copy of the context.
Napi::Value FinishCopy(const Info &info) {
  sha1scope_ctx copy = *Context(info[0]);
  uint8_t *digest = ExactBytes(info[2], SHA1SCOPE_DIGEST_BYTES);
  Absorb(&copy, info[1]);
  return Napi::Boolean::New(info.Env(), sha1scope_final(&copy, digest));
}

// (context, data) -> the digest that FinishCopy gives, in hex; or undefined for an attack
Napi::Value FinishCopyAsHex(const Info &info) {
  sha1scope_ctx copy = *Context(info[0]);
  uint8_t digest[SHA1SCOPE_DIGEST_BYTES];
  Absorb(&copy, info[1]);
  if (sha1scope_final(&copy, digest)) return info.Env().Undefined();
  char text[2 * sizeof digest];
#pragma GCC unroll 40
  for (size_t i = 0; i < sizeof text; i++) {
    text[i] = "0123456789abcdef"[copy.chaining[i / 8] >> (28 - 4 * (i % 8)) & 15];
  }
  napi_value hex = nullptr;
  napi_create_string_latin1(info.Env(), text, sizeof text, &hex);
  return {info.Env(), hex};
}

void UpdateMany(const std::vector<sha1scope_piece> &pieces) {
  sha1scope_scratch scratch;
  sha1scope_update_many(pieces.data(), pieces.size(), &scratch);
}

// (context, digests, ...messages) -> the indexes of the attacked ones: FinishCopy for each message.
// They are arguments because reading an array's element through Node-API costs more than hashing a
// block, and could run a getter that frees an earlier message.
Napi::Value FinishCopies(const Info &info) {
  constexpr size_t kFirst = 2;
  const size_t count = info.Length() > kFirst ? info.Length() - kFirst : 0;
  uint8_t *digests = ExactBytes(info[1], count * SHA1SCOPE_DIGEST_BYTES);
  std::vector<sha1scope_ctx> copies(count, *Context(info[0]));
  std::vector<sha1scope_piece> pieces(count);
  for (size_t i = 0; i < count; i++) {
    // This call is cheaper than Bytes(). Its length is in elements, so never more than the bytes.
    void *data = nullptr;
    size_t length = 0;
    if (napi_get_typedarray_info(info.Env(), info[kFirst + i], nullptr, &length, &data, nullptr,
                                 nullptr) != napi_ok) {
      throw Napi::TypeError::New(info.Env(), "expected a Uint8Array");
    }
    pieces[i] = {&copies[i], data, length, digests + i * SHA1SCOPE_DIGEST_BYTES};
  }
  UpdateMany(pieces);
  Napi::Array attacked = Napi::Array::New(info.Env());
  for (uint32_t i = 0; i < count; i++) {
    if (copies[i].attacks > 0) attacked[attacked.Length()] = i;
  }
  return attacked;
}

// (context, paths) -> the promise of HashShortFiles
Napi::Value FinishFiles(const Info &info) {
  const std::span<uint8_t> paths = Bytes(info[1]);
  return HashShortFiles(info.Env(), *Context(info[0]), {paths.begin(), paths.end()});
}

// (descriptor, bytes): lets a pipe hold that many, where the system allows it.
void WidenPipe([[maybe_unused]] const Info &info) {
#ifdef F_SETPIPE_SZ
  const int pipe = info[0].As<Napi::Number>(), bytes = info[1].As<Napi::Number>();
  if (fcntl(pipe, F_GETPIPE_SZ) < bytes) fcntl(pipe, F_SETPIPE_SZ, bytes);
#endif
}

// (kernel, context, data, context, data, ...): Update for each pair, by that kernel.
void UpdateEach(const Info &info) {
  const sha1scope_kernel *kernel = RunnableKernel(info[0]);
  std::vector<sha1scope_piece> pieces;
  for (size_t i = 1; i < info.Length(); i += 2) {
    const std::span<uint8_t> data = Bytes(info[i + 1]);
    pieces.push_back({Context(info[i]), data.data(), data.size(), nullptr});
    pieces.back().ctx->kernel = kernel;
  }
  UpdateMany(pieces);
}

// (context, block, room) -> the length of the report that it writes to `room`. The report says what
// detection would make of this block if it came next.
Napi::Value Inspect(const Info &info) {
  const sha1scope_ctx *context = Context(info[0]);
  constexpr size_t kReportRoom = 4096;
  static_assert(sizeof(sha1scope_report) <= kReportRoom);
  sha1scope_report report;
  sha1scope_inspect(context->kernel, context->modes, context->chaining,
                    ExactBytes(info[1], SHA1SCOPE_BLOCK_BYTES), &report);
  const size_t length =
      offsetof(sha1scope_report, partners) + report.partner_count * sizeof(sha1scope_partner);
  std::memcpy(ExactBytes(info[2], kReportRoom), &report, length);
  return Napi::Number::New(info.Env(), static_cast<double>(length));
}

}  // namespace

void RegisterHasher(Napi::Env env, Napi::Object exports) {
  Napi::Object hasher = Napi::Object::New(env);
  hasher["start"] = Napi::Function::New<Start>(env);
  hasher["update"] = Napi::Function::New<Update>(env);
  hasher["finish"] = Napi::Function::New<Finish>(env);
  hasher["finishCopy"] = Napi::Function::New<FinishCopy>(env);
  hasher["finishCopyAsHex"] = Napi::Function::New<FinishCopyAsHex>(env);
  hasher["finishCopies"] = Napi::Function::New<FinishCopies>(env);
  hasher["finishFiles"] = Napi::Function::New<FinishFiles>(env);
  hasher["widenPipe"] = Napi::Function::New<WidenPipe>(env);
  hasher["updateEach"] = Napi::Function::New<UpdateEach>(env);
  hasher["inspect"] = Napi::Function::New<Inspect>(env);
  exports["hasher"] = hasher;
}

}  // namespace binding
