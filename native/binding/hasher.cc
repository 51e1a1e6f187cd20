// Hashing and block inspection. A context lives in a Uint8Array that native/hasher.ts keeps to
// itself: copying one is a memcpy, and no finalizer has to run when it is dropped.
#include <fcntl.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "binding/modules.h"
#include "binding/short-files.h"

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

// A chaining value is written as a digest is: five big-endian words.
Napi::String ChainingHex(Napi::Env env, const uint32_t (&words)[5]) {
  char text[2 * SHA1SCOPE_DIGEST_BYTES];
#pragma GCC unroll 40
  for (size_t i = 0; i < sizeof text; i++) {
    text[i] = "0123456789abcdef"[words[i / 8] >> (28 - 4 * (i % 8)) & 15];
  }
  napi_value hex = nullptr;
  napi_create_string_latin1(env, text, sizeof text, &hex);
  return {env, hex};
}

// (kernel, modes, chaining?) -> context
Napi::Value Start(const Napi::CallbackInfo &info) {
  Napi::Uint8Array storage = Napi::Uint8Array::New(info.Env(), sizeof(sha1scope_ctx));
  sha1scope_ctx *context = Context(storage);
  sha1scope_init(context, RunnableKernel(info[0]), info[1].As<Napi::Number>().Uint32Value());
  if (!info[2].IsUndefined()) {
    const uint8_t *bytes = ExactBytes(info[2], SHA1SCOPE_DIGEST_BYTES);
    for (uint32_t &word : context->chaining) {
      for (int i = 0; i < 4; i++) word = word << 8 | *bytes++;
    }
  }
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
Napi::Value Update(const Napi::CallbackInfo &info) {
  sha1scope_ctx *context = Context(info[0]);
  Absorb(context, info[1]);
  return Napi::Number::New(info.Env(), static_cast<double>(context->attacks));
}

// (context, digest) -> whether the message holds an attack
Napi::Value Finish(const Napi::CallbackInfo &info) {
  sha1scope_ctx *context = Context(info[0]);
  uint8_t *digest = ExactBytes(info[1], SHA1SCOPE_DIGEST_BYTES);
  return Napi::Boolean::New(info.Env(), sha1scope_final(context, digest));
}

// (context, data, digest): Update and Finish in one call, on a copy of the context.
Napi::Value FinishCopy(const Napi::CallbackInfo &info) {
  sha1scope_ctx copy = *Context(info[0]);
  uint8_t *digest = ExactBytes(info[2], SHA1SCOPE_DIGEST_BYTES);
  Absorb(&copy, info[1]);
  return Napi::Boolean::New(info.Env(), sha1scope_final(&copy, digest));
}

// (context, data) -> the digest that FinishCopy gives, in hex; or undefined for an attack
Napi::Value FinishCopyAsHex(const Napi::CallbackInfo &info) {
  sha1scope_ctx copy = *Context(info[0]);
  uint8_t digest[SHA1SCOPE_DIGEST_BYTES];
  Absorb(&copy, info[1]);
  if (sha1scope_final(&copy, digest)) return info.Env().Undefined();
  return ChainingHex(info.Env(), copy.chaining);
}

void UpdateMany(const std::vector<sha1scope_piece> &pieces) {
  sha1scope_scratch scratch;
  sha1scope_update_many(pieces.data(), pieces.size(), &scratch);
}

// (context, digests, ...messages) -> the indexes of the attacked ones: FinishCopy for each message.
// They are arguments because reading an array's element through Node-API costs more than hashing a
// block, and could run a getter that frees an earlier message.
Napi::Value FinishCopies(const Napi::CallbackInfo &info) {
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

class ShortFilesJob : public Napi::AsyncWorker {
 public:
  ShortFilesJob(Napi::Env env, const sha1scope_ctx &start, std::span<uint8_t> paths)
      : AsyncWorker(env), deferred_(env), start_(start), paths_(paths.begin(), paths.end()) {}

  Napi::Promise Promise() const { return deferred_.Promise(); }

 private:
  void Execute() override { files_ = HashShortFiles(start_, paths_); }

  void OnOK() override {
    const size_t count = files_.contexts.size();
    Napi::Float64Array counts = Napi::Float64Array::New(Env(), count * 5);
    double *to = counts.Data();
    for (const sha1scope_ctx &c : files_.contexts) {
      for (uint64_t each : {c.attacks, c.length, c.blocks, c.tail_entries, c.recompressions}) {
        *to++ = static_cast<double>(each);
      }
    }
    Napi::Object result = Napi::Object::New(Env());
    result["digests"] = Napi::Buffer<ShortFiles::Digest>::Copy(Env(), files_.digests.data(), count);
    result["counts"] = counts;
    result["endsInStream"] = files_.ends_in_stream;
    deferred_.Resolve(result);
  }

  void OnError(const Napi::Error &error) override { deferred_.Reject(error.Value()); }

  const Napi::Promise::Deferred deferred_;
  const sha1scope_ctx start_;
  const std::string paths_;
  ShortFiles files_;
};

// (context, paths) -> a promise of what HashShortFiles finds on the thread pool
Napi::Value FinishFiles(const Napi::CallbackInfo &info) {
  auto *job = new ShortFilesJob(info.Env(), *Context(info[0]), Bytes(info[1]));
  job->Queue();  // It deletes itself.
  return job->Promise();
}

// (descriptor, bytes): lets a pipe hold that many, where the system allows it.
void WidenPipe([[maybe_unused]] const Napi::CallbackInfo &info) {
#ifdef F_SETPIPE_SZ
  const int pipe = info[0].As<Napi::Number>(), bytes = info[1].As<Napi::Number>();
  if (fcntl(pipe, F_GETPIPE_SZ) < bytes) fcntl(pipe, F_SETPIPE_SZ, bytes);
#endif
}

// (kernel, context, data, context, data, ...): Update for each pair, by that kernel.
void UpdateEach(const Napi::CallbackInfo &info) {
  const sha1scope_kernel *kernel = RunnableKernel(info[0]);
  std::vector<sha1scope_piece> pieces;
  for (size_t i = 1; i < info.Length(); i += 2) {
    const std::span<uint8_t> data = Bytes(info[i + 1]);
    pieces.push_back({Context(info[i]), data.data(), data.size(), nullptr});
    pieces.back().ctx->kernel = kernel;
  }
  UpdateMany(pieces);
}

Napi::Value Chaining(const Napi::CallbackInfo &info) {
  return ChainingHex(info.Env(), Context(info[0])->chaining);
}

Napi::Value Counters(const Napi::CallbackInfo &info) {
  const sha1scope_ctx *context = Context(info[0]);
  Napi::Object counters = Napi::Object::New(info.Env());
  counters["blocks"] = static_cast<double>(context->blocks);
  counters["tailEntries"] = static_cast<double>(context->tail_entries);
  counters["recompressions"] = static_cast<double>(context->recompressions);
  return counters;
}

Napi::Object Partner(Napi::Env env, const sha1scope_partner &partner) {
  Napi::Object item = Napi::Object::New(env);
  item["dv"] = partner.dv;
  item["block"] = Napi::Buffer<uint8_t>::Copy(env, partner.block, sizeof partner.block);
  item["chainingIn"] = ChainingHex(env, partner.chaining_in);
  item["chainingOut"] = ChainingHex(env, partner.chaining_out);
  item["attack"] = partner.attack;
  return item;
}

// (context, block) -> what detection makes of this block, were it the next one
Napi::Value Inspect(const Napi::CallbackInfo &info) {
  const Napi::Env env = info.Env();
  const sha1scope_ctx *context = Context(info[0]);
  sha1scope_report report;
  sha1scope_inspect(context->kernel, context->modes, context->chaining,
                    ExactBytes(info[1], SHA1SCOPE_BLOCK_BYTES), &report);

  Napi::Array partners = Napi::Array::New(env);
  for (uint32_t i = 0; i < report.partner_count; i++) {
    partners[i] = Partner(env, report.partners[i]);
  }
  Napi::Object result = Napi::Object::New(env);
  result["chainingOut"] = ChainingHex(env, report.chaining_out);
  result["prefixMask"] = report.prefix_mask;
  result["partners"] = partners;
  return result;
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
  hasher["chaining"] = Napi::Function::New<Chaining>(env);
  hasher["counters"] = Napi::Function::New<Counters>(env);
  hasher["inspect"] = Napi::Function::New<Inspect>(env);
  exports["hasher"] = hasher;
}

}  // namespace binding
