// Any delta. In memory or through the scratch file, filled or streamed, the outcome is the same.
#include "fuzz.h"
#include "git/objects/delta.h"

namespace {

using fuzz::Buffer;

std::optional<Buffer> Apply(const Buffer &base, const Buffer &delta, uint64_t memory, bool fill) {
  git::Settings settings = fuzz::DefaultSettings();
  settings.memory = memory;
  git::Session session(settings);
  git::Worker worker(session);
  git::Content stored_base(session.storage, base.size()),
      stored_delta(session.storage, delta.size());
  stored_base.Append(base);
  stored_delta.Append(delta);
  try {
    git::DeltaResult source(worker, stored_delta, stored_base);
    Buffer result(fill ? source.size() : 0);
    if (fill) {
      source.Fill(result.data());
    } else {
      source.Stream([&](git::Bytes piece) { fuzz::Append(result, piece); });
    }
    assert(result.size() == source.size());
    assert(std::equal(base.begin(), base.begin() + source.unchanged_prefix(), result.begin()));
    return result;
  } catch (const git::Fault &) {
    return std::nullopt;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FuzzedDataProvider input(data, size);
  Buffer base = fuzz::TakeBytes(input, 255);
  if (input.ConsumeIntegral<uint8_t>() >= 0xf0) base.resize(140'000, 'x');

  Buffer delta;
  if (input.ConsumeBool()) {
    // Insertions that bring the input's own instructions to the end of the first piece.
    const size_t padding =
        input.ConsumeIntegral<uint8_t>() == 0xff ? git::kPieceBytes / 128 - 1 : 0;
    fuzz::AppendSize(delta, base.size());
    fuzz::AppendSize(delta, 127 * padding + input.ConsumeIntegralInRange(0, 200'000));
    delta.resize(delta.size() + 128 * padding, 127);
  }
  fuzz::Append(delta, input.ConsumeRemainingBytes<uint8_t>());

  const std::optional<Buffer> result = Apply(base, delta, git::kMiB, true);
  assert(result == Apply(base, delta, 0, false));
  if (result) assert(result == Apply(base, delta, 0, true));
  return 0;
}
