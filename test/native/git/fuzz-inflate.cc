// Any deflate stream. The reader's inflater takes it if and only if zlib does, to the same bytes.
//
// Each stream ends in the checksum of what libdeflate alone makes of it. So whatever libdeflate
// would let pass is stopped by the reader's own rules, or not at all.
#include <numeric>

#include "fuzz.h"

namespace {

using fuzz::Buffer;
using Lengths = std::vector<unsigned>;

// Writes blocks that are sound unless the input says otherwise. RFC 1951 has the format.
class StreamBuilder {
 public:
  explicit StreamBuilder(FuzzedDataProvider &input) : input_(input) {}

  Buffer Build() {
    for (int left = Take(0, 3); left >= 0; left--) {
      const int kind = Take(0, 7);
      Put(left == 0, 1);
      Put(kind == 7 ? 0 : kind == 6 ? 1 : 2, 2);
      kind == 7 ? PutStored() : kind == 6 ? PutFixed() : PutDynamic();
    }
    return bytes_;
  }

 private:
  unsigned Take(unsigned least, unsigned most) {
    return input_.ConsumeIntegralInRange(least, most);
  }
  bool Rarely() { return Take(0, 15) == 15; }

  void Put(unsigned value, unsigned width) {
    for (unsigned i = 0; i < width; i++, bits_++) {
      if (bits_ % 8 == 0) bytes_.push_back(0);
      bytes_.back() |= (value >> i & 1) << bits_ % 8;
    }
  }

  // Tracing the comparisons of this loop would take most of the fuzzer's time.
  [[clang::no_sanitize("coverage", "address", "undefined")]] void PutSymbol(const Lengths &lengths,
                                                                            unsigned symbol) {
    const unsigned length = lengths[symbol];
    unsigned code = Rarely() && length == 1 ? 1 << 14 : 0;
    for (unsigned other = 0; other < lengths.size(); other++) {
      const bool earlier = lengths[other] < length || (lengths[other] == length && other < symbol);
      if (lengths[other] != 0 && earlier) code += 1 << (15 - lengths[other]);
    }
    for (unsigned i = 0; i < length; i++) Put(code >> (14 - i), 1);
  }

  // A complete code, unless it has one symbol or none, made by splitting one leaf after another.
  Lengths MakeCode(unsigned size, std::vector<unsigned> symbols, unsigned longest) {
    Lengths lengths(size);
    std::vector<unsigned> leaves;
    // The first symbol then gets one of the longest codewords, as the end of a block usually does.
    const bool lopsided = input_.ConsumeBool();
    if (lopsided) std::reverse(symbols.begin(), symbols.end());
    for (const unsigned symbol : symbols) {
      if (lengths[symbol] != 0) continue;
      lengths[symbol] = 1;
      if (leaves.size() >= 2) {
        size_t at = lopsided ? leaves.size() - 1 : Take(0, leaves.size() - 1);
        while (lengths[leaves[at]] == longest) at = (at + 1) % leaves.size();
        lengths[symbol] = ++lengths[leaves[at]];
      }
      leaves.push_back(symbol);
    }
    if (Rarely()) lengths[Take(0, size - 1)] = Take(0, longest);
    return lengths;
  }

  void PutStored() {
    bits_ = 8 * bytes_.size();
    const unsigned length = Rarely() ? 33'000 : Take(0, 20);
    Put(length, 16);
    Put(~length, 16);
    for (unsigned i = 0; i < length; i++) bytes_.push_back(i * i >> 5);
  }

  void PutFixed() {
    Lengths literals(288, 8);
    std::fill(&literals[144], &literals[256], 9);
    std::fill(&literals[256], &literals[280], 7);
    PutBody(literals, Lengths(32, 5));
  }

  void PutDynamic() {
    const auto some = [this](unsigned size, unsigned most, std::vector<unsigned> symbols) {
      for (unsigned left = Take(0, most); left > 0; left--) {
        symbols.push_back(size - 1 - Take(0, Take(0, 1) ? size - 1 : std::min(size - 1, 31u)));
      }
      return MakeCode(size, symbols, 15);
    };
    const Lengths literals = some(Take(257, 288), 24, {256, 'a'});
    const Lengths distances = some(Take(1, 32), 6, {});
    std::vector<unsigned> all_symbols(19);
    std::iota(all_symbols.begin(), all_symbols.end(), 0);
    const Lengths code = MakeCode(19, all_symbols, 7);
    Put(literals.size() - 257, 5);
    Put(distances.size() - 1, 5);
    Put(15, 4);
    for (int i : {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15})
      Put(code[i], 3);

    Lengths all = literals;
    all.insert(all.end(), distances.begin(), distances.end());
    for (size_t at = 0, run; at < all.size(); at += run) {
      for (run = 1; at + run < all.size() && all[at + run] == all[at];) run++;
      if (at + run == all.size() && Rarely()) run += Take(1, 12);
      const bool repeats = at > 0 && all[at - 1] == all[at];
      const unsigned symbol = run < 3        ? all[at]
                              : all[at] == 0 ? 17 + (run >= 11)
                              : repeats      ? 16
                                             : all[at];
      run = std::min<size_t>(run, symbol < 16 ? 1 : symbol == 16 ? 6 : 138);
      PutSymbol(code, symbol);
      if (symbol >= 16) Put(run - (symbol == 18 ? 11 : 3), symbol == 18 ? 7 : symbol - 14);
    }
    PutBody(literals, distances);
  }

  unsigned PutAnySymbol(const Lengths &lengths, unsigned other_than) {
    unsigned symbol = Take(0, lengths.size() - 1);
    for (size_t tries = lengths.size(); tries > 0 && (!lengths[symbol] || symbol == other_than);
         tries--) {
      symbol = (symbol + 1) % lengths.size();
    }
    PutSymbol(lengths, symbol);
    return symbol;
  }

  void PutBody(const Lengths &literals, const Lengths &distances) {
    for (int left = Take(0, 12); left > 0; left--) {
      const unsigned symbol = PutAnySymbol(literals, 256);
      if (symbol <= 256) continue;
      if (symbol >= 265 && symbol < 285) Put(Take(0, 31), (symbol - 261) / 4);
      const unsigned distance = PutAnySymbol(distances, 256);
      if (distance >= 4) Put(Take(0, 0x3fff), std::min(distance / 2 - 1, 13u));
    }
    PutSymbol(literals, 256);
  }

  FuzzedDataProvider &input_;
  Buffer bytes_;
  size_t bits_ = 0;
};

// The length of the stream, if zlib takes it. `output` is cut to what was made.
std::optional<size_t> ByZlib(git::Bytes stream, Buffer &output, int window_bits) {
  z_stream zlib{};
  inflateInit2(&zlib, window_bits);
  zlib.next_in = const_cast<uint8_t *>(stream.data());
  zlib.avail_in = stream.size();
  zlib.next_out = output.data();
  zlib.avail_out = output.size();
  const bool taken = inflate(&zlib, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&zlib);
  output.resize(zlib.total_out);
  return taken ? std::optional<size_t>(zlib.total_in) : std::nullopt;
}

std::optional<size_t> Leniently(git::Bytes blocks, Buffer &output) {
#ifdef SHA1SCOPE_LIBDEFLATE
  static libdeflate_decompressor *const lenient = libdeflate_alloc_decompressor();
  size_t taken = 0, made = 0;
  if (libdeflate_deflate_decompress_ex(lenient, blocks.data(), blocks.size(), output.data(),
                                       output.size(), &taken, &made) == 0) {
    output.resize(made);
    return taken;
  }
#endif
  return ByZlib(blocks, output, -15);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  constexpr size_t kMostOutput = 160 * git::kKiB;
  FuzzedDataProvider input(data, size);
  Buffer blocks = StreamBuilder(input).Build();
  if (input.ConsumeBool()) fuzz::Damage(input, blocks);
  Buffer lenient(kMostOutput);
  blocks.resize(Leniently(blocks, lenient).value_or(blocks.size()));

  Buffer stream = {0x78, 1};
  fuzz::Append(stream, blocks);
  stream.resize(stream.size() + 4);
  git::Store32(&stream[stream.size() - 4], adler32(1, lenient.data(), lenient.size()));
  fuzz::Append(stream, fuzz::TakeBytes(input, 16));
  if (input.ConsumeBool()) fuzz::Damage(input, stream);

  Buffer expected(kMostOutput);
  const std::optional<size_t> length = ByZlib(stream, expected, 15);
  static git::Inflater inflater(/*use_libdeflate=*/true);
  Buffer actual((length ? expected.size() : lenient.size()) + 1);
  assert(inflater.TryWhole(stream, std::span(actual).first(actual.size() - 1)) == length);
  assert(!length || std::equal(expected.begin(), expected.end(), actual.begin()));
  return 0;
}
