// Any loose object. If it can be read, its header and bytes are just what zlib makes of the file.
#include "fuzz.h"
#include "git/objects/loose.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FuzzedDataProvider input(data, size);
  const auto type = static_cast<git::Type>(input.ConsumeIntegralInRange(1, 4));
  fuzz::Buffer contents = fuzz::TakeBytes(input, 255);
  if (input.ConsumeIntegral<uint8_t>() >= 0xf8)
    contents.resize(git::kPieceBytes - 128 + contents.size());

  fuzz::Buffer message;
  fuzz::Append(message, git::ObjectHeader(type, contents.size()).bytes());
  bool damaged = fuzz::Damage(input, message);
  fuzz::Append(message, contents);
  fuzz::Buffer bytes = fuzz::Deflate(message, input.ConsumeIntegralInRange(0, 9));
  damaged |= fuzz::Damage(input, bytes);

  const fuzz::TemporaryFile temporary(".loose", bytes);
  const git::File file(temporary.path, git::File::Mode::kRead);
  git::Session session(fuzz::DefaultSettings());
  git::Worker worker(session);
  fuzz::Buffer read;
  try {
    git::LooseObject object(worker, file);
    fuzz::Append(read, git::ObjectHeader(object.type(), object.size()).bytes());
    object.Stream([&](git::Bytes piece) { fuzz::Append(read, piece); });
  } catch (const git::Fault &) {
    assert(damaged);
    return 0;
  }
  fuzz::Buffer inflated(read.size());
  uLongf length = inflated.size();
  uLong consumed = bytes.size();
  assert(uncompress2(inflated.data(), &length, bytes.data(), &consumed) == Z_OK);
  assert(inflated == read && consumed == bytes.size());
  return 0;
}
