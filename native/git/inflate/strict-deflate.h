// Inflates with libdeflate, for speed, but accepts only the streams that zlib accepts, because git
// inflates with zlib.
//
// libdeflate lets pass some things that zlib refuses: the length symbols 286 and 287, the distance
// symbols 30 and 31, the unused half of a code of one symbol, and a run of code lengths that
// overshoots. A block's header shows whether any of these can occur in it. So libdeflate is given
// one block at a time, and only blocks with a harmless header. Any other stream is left to zlib.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "git/bytes.h"
#include "git/inflate/libdeflate.h"

namespace git {

class StrictDeflate {
 public:
  StrictDeflate();

  // Inflates the zlib stream that starts `input`, and returns its compressed length. Returns
  // nothing if it does not exactly fill `output`, or if only zlib can judge it. A stream that
  // `has_passed_before` skips the header checks, and goes to libdeflate in one piece.
  std::optional<size_t> Inflate(Bytes input, std::span<uint8_t> output, bool has_passed_before);

 private:
  struct Cursor;
  std::optional<size_t> InflateBlocks(Cursor &cursor, bool has_passed_before);
  bool InflateDynamicBlock(Cursor &cursor, bool is_last);
  static bool InflateRest(Cursor &cursor, libdeflate_decompressor *decompressor);

  // The second keeps the fixed code's tables from one block to the next.
  const std::shared_ptr<libdeflate_decompressor> decompressor_, of_fixed_code_;
  std::vector<uint8_t> lone_block_;
  std::array<uint8_t, 8 * kKiB> roomy_;
};

}  // namespace git
