#include "git/hashing/sha256.h"

#include <algorithm>
#include <bit>

#include "hash/compiler.h"
#include "hash/sha1scope.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace git {
namespace {

// FIPS 180-4, section 4.2.2: the fractional parts of the cube roots of the first 64 primes.
alignas(16) constexpr std::array<uint32_t, 64> kRoundConstants = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

void CompressPortable(uint32_t state[8], const uint8_t *blocks, size_t count) {
  using std::rotr;
  for (; count > 0; count--, blocks += 64) {
    uint32_t w[64];
    for (int t = 0; t < 16; t++) w[t] = Load32(blocks + 4 * t);
    for (int t = 16; t < 64; t++) {
      w[t] = w[t - 16] + (rotr(w[t - 15], 7) ^ rotr(w[t - 15], 18) ^ w[t - 15] >> 3) + w[t - 7] +
             (rotr(w[t - 2], 17) ^ rotr(w[t - 2], 19) ^ w[t - 2] >> 10);
    }
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
#pragma GCC unroll 8
    for (int t = 0; t < 64; t++) {
      const uint32_t t1 = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + (g ^ (e & (f ^ g))) +
                          kRoundConstants[t] + w[t];
      const uint32_t t2 = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) | (c & (a | b)));
      h = g, g = f, f = e, e = d + t1, d = c, c = b, b = a, a = t1 + t2;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
  }
}

// Both versions below do four rounds a turn, and keep the last 16 schedule words in w[0..3].
#if defined(__x86_64__)

TARGET_SHANI void CompressWithInstructions(uint32_t state[8], const uint8_t *blocks, size_t count) {
  const __m128i big_endian = _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
  const auto *constants = reinterpret_cast<const __m128i *>(kRoundConstants.data());
  __m128i abef = _mm_set_epi32(state[0], state[1], state[4], state[5]);
  __m128i cdgh = _mm_set_epi32(state[2], state[3], state[6], state[7]);
  for (; count > 0; count--, blocks += 64) {
    const __m128i abef_in = abef, cdgh_in = cdgh;
    __m128i w[4];
#pragma GCC unroll 16
    for (int turn = 0; turn < 16; turn++) {
      __m128i &words = w[turn % 4];
      if (turn < 4) {
        words = _mm_loadu_si128(reinterpret_cast<const __m128i *>(blocks) + turn);
        words = _mm_shuffle_epi8(words, big_endian);
      } else {
        const __m128i latest = w[(turn + 3) % 4];
        words = _mm_add_epi32(_mm_sha256msg1_epu32(words, w[(turn + 1) % 4]),
                              _mm_alignr_epi8(latest, w[(turn + 2) % 4], 4));
        words = _mm_sha256msg2_epu32(words, latest);
      }
      const __m128i sums = _mm_add_epi32(words, constants[turn]);
      cdgh = _mm_sha256rnds2_epu32(cdgh, abef, sums);
      abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(sums, sums));
    }
    abef = _mm_add_epi32(abef, abef_in);
    cdgh = _mm_add_epi32(cdgh, cdgh_in);
  }
  _mm_storeu_si128(reinterpret_cast<__m128i *>(state),
                   _mm_shuffle_epi32(_mm_unpackhi_epi64(abef, cdgh), 0xb1));
  _mm_storeu_si128(reinterpret_cast<__m128i *>(state + 4),
                   _mm_shuffle_epi32(_mm_unpacklo_epi64(abef, cdgh), 0xb1));
}

#elif defined(__aarch64__)

TARGET_ARMV8 void CompressWithInstructions(uint32_t state[8], const uint8_t *blocks, size_t count) {
  uint32x4_t abcd = vld1q_u32(state), efgh = vld1q_u32(state + 4);
  for (; count > 0; count--, blocks += 64) {
    const uint32x4_t abcd_in = abcd, efgh_in = efgh;
    uint32x4_t w[4];
#pragma GCC unroll 16
    for (int turn = 0; turn < 16; turn++) {
      uint32x4_t &words = w[turn % 4];
      if (turn < 4) {
        words = vreinterpretq_u32_u8(vrev32q_u8(vld1q_u8(blocks + 16 * turn)));
      } else {
        words = vsha256su1q_u32(vsha256su0q_u32(words, w[(turn + 1) % 4]), w[(turn + 2) % 4],
                                w[(turn + 3) % 4]);
      }
      const uint32x4_t sums = vaddq_u32(words, vld1q_u32(&kRoundConstants[4 * turn]));
      const uint32x4_t abcd_before = abcd;
      abcd = vsha256hq_u32(abcd, efgh, sums);
      efgh = vsha256h2q_u32(efgh, abcd_before, sums);
    }
    abcd = vaddq_u32(abcd, abcd_in);
    efgh = vaddq_u32(efgh, efgh_in);
  }
  vst1q_u32(state, abcd);
  vst1q_u32(state + 4, efgh);
}

#else

constexpr auto CompressWithInstructions = CompressPortable;

#endif

}  // namespace

void Sha256::Update(Bytes data) {
  // A CPU that has instructions for SHA-1 has them for SHA-256.
  static const auto compress =
      sha1scope_cpu_features() & (SHA1SCOPE_CPU_SHANI | SHA1SCOPE_CPU_ARMV8_SHA1)
          ? CompressWithInstructions
          : CompressPortable;
  while (!data.empty()) {
    const size_t buffered = length_ % 64;
    size_t taken = data.size() / 64 * 64;
    if (buffered == 0 && taken > 0) {
      compress(state_, data.data(), taken / 64);
    } else {
      taken = std::min(data.size(), 64 - buffered);
      std::copy_n(data.data(), taken, buffer_ + buffered);
      if (buffered + taken == 64) compress(state_, buffer_, 1);
    }
    length_ += taken;
    data = data.subspan(taken);
  }
}

std::array<uint8_t, 32> Sha256::Finish() {
  uint8_t padding[72] = {0x80};
  const size_t before_length = 64 - (length_ + 8) % 64;
  for (int i = 0; i < 8; i++) padding[before_length + i] = length_ * 8 >> (56 - 8 * i);
  Update({padding, before_length + 8});
  std::array<uint8_t, 32> digest;
  for (int i = 0; i < 8; i++) Store32(&digest[4 * i], state_[i]);
  return digest;
}

}  // namespace git
