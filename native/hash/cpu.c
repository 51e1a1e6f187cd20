/* Finds out what the processor has and the operating system allows. */
#include "kernel.h"

#if defined(SHA1SCOPE_X64)
#include <cpuid.h>

static bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

#ifndef SHA1SCOPE_MINIMAL
/* The features that say how fast AVX2 is. No CPUID flag does in a VM, so this goes by AMD's models.
 * Family 17h below model 30h is Zen and Zen+, which run AVX2 as two 128-bit halves, and family 18h
 * is Hygon's CPU of that design. Family 1Ah is Zen 5. */
static unsigned features_of_lanes(unsigned signature) {
  const unsigned family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
  const unsigned model = (signature >> 4 & 0xf) | (signature >> 12 & 0xf0);
  if ((family == 0x17 && model < 0x30) || family == 0x18) return 0;
  return SHA1SCOPE_CPU_FULL_AVX2 | (family >= 0x1a ? SHA1SCOPE_CPU_FAST_LANES : 0);
}
#endif /* SHA1SCOPE_MINIMAL */

/* The bits of XCR0 that say that the operating system saves these registers. */
enum { XCR0_YMM = 0x06, XCR0_ZMM = 0xe6 };

#if defined(__APPLE__)
#include <stdlib.h>

/* <sys/sysctl.h> does not compile in a program that asks for POSIX alone. */
int sysctlbyname(const char *name, void *value, size_t *size, void *new_value, size_t new_size);

/* Whether the OS saves ZMM registers. macOS sets XCR0's bits only on first use, so sysctl is asked.
 * Before Darwin 21.3, which is macOS 12.2, a signal could corrupt the mask registers. */
static bool saves_zmm(unsigned saved_state) {
  int offered = 0;
  char release[32] = "", *rest;
  size_t offered_size = sizeof offered, release_size = sizeof release - 1;
  long major;
  sysctlbyname("hw.optional.avx512f", &offered, &offered_size, NULL, 0);
  sysctlbyname("kern.osrelease", release, &release_size, NULL, 0);
  major = strtol(release, &rest, 10);
  return (offered || has_all(saved_state, XCR0_ZMM)) &&
         (major > 21 || (major == 21 && strtol(rest + 1, NULL, 10) >= 3));
}
#else
static bool saves_zmm(unsigned saved_state) { return has_all(saved_state, XCR0_ZMM); }
#endif

unsigned sha1scope_detect_features(void) {
  unsigned eax, ebx, ecx, edx, vendor = 0, signature = 0, basic = 0, extended = 0, saved_state = 0;
  __get_cpuid(0, &eax, &vendor, &ecx, &edx);
  __get_cpuid(1, &signature, &ebx, &basic, &edx);
  __get_cpuid_count(7, 0, &eax, &extended, &ebx, &edx);
  if (basic & bit_OSXSAVE) __asm__ volatile("xgetbv" : "=a"(saved_state), "=d"(edx) : "c"(0));

  unsigned features = SHA1SCOPE_CPU_SSE2;
  if (has_all(basic, bit_SSSE3 | bit_SSE4_1) && (extended & bit_SHA)) {
    features |= SHA1SCOPE_CPU_SHANI | SHA1SCOPE_CPU_FAST_SHA1MSG2;
  }
  if ((basic & bit_AVX) && has_all(saved_state, XCR0_YMM) &&
      has_all(extended, bit_AVX2 | bit_BMI | bit_BMI2)) {
    features |= SHA1SCOPE_CPU_AVX2;
#ifndef SHA1SCOPE_MINIMAL
    features |= features_of_lanes(signature);
#endif /* SHA1SCOPE_MINIMAL */
    /* Intel's recent cores run sha1msg2 as slow microcode, so they compute the schedule with plain
     * vector instructions. Those are faster only in their AVX form, so older cores keep sha1msg2.
     */
    if (vendor == signature_INTEL_ebx) features &= ~SHA1SCOPE_CPU_FAST_SHA1MSG2;
    if (has_all(extended, bit_AVX512F | bit_AVX512VL | bit_AVX512BW) && saves_zmm(saved_state)) {
      features |= SHA1SCOPE_CPU_AVX512;
    }
  }
  return features;
}

#elif defined(SHA1SCOPE_ARM64)
#if defined(__linux__)
#include <sys/auxv.h>
#elif defined(_WIN32)
#include <windows.h>
#endif

static bool has_sha1_instructions(void) {
#if defined(__linux__)
  const unsigned long hwcap_sha1 = 1 << 5;
  return getauxval(AT_HWCAP) & hwcap_sha1;
#elif defined(_WIN32)
  return IsProcessorFeaturePresent(PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE);
#elif defined(__APPLE__) || defined(__ARM_FEATURE_SHA2)
  return true;
#else
  return false;
#endif
}

#ifndef SHA1SCOPE_MINIMAL
/* Whether the core is Arm's Neoverse V1, V2 or V3. Linux lets a program read its identity. */
static bool is_neoverse_v(void) {
#if defined(__linux__)
  const unsigned long hwcap_cpuid = 1 << 11;
  if (!(getauxval(AT_HWCAP) & hwcap_cpuid)) return false;
  uint64_t midr;
  __asm__ volatile("mrs %0, midr_el1" : "=r"(midr));
  const unsigned implementer = midr >> 24 & 0xff, part = midr >> 4 & 0xfff;
  return implementer == 'A' && (part == 0xd40 || part == 0xd4f || part == 0xd84);
#else
  return false;
#endif
}
#endif /* SHA1SCOPE_MINIMAL */

unsigned sha1scope_detect_features(void) {
  unsigned features = SHA1SCOPE_CPU_NEON | (has_sha1_instructions() ? SHA1SCOPE_CPU_ARMV8_SHA1 : 0);
#ifndef SHA1SCOPE_MINIMAL
  if (is_neoverse_v()) features |= SHA1SCOPE_CPU_NEOVERSE_V;
#endif /* SHA1SCOPE_MINIMAL */
  return features;
}

#elif defined(SHA1SCOPE_WASM)
/* An engine without SIMD128 would have refused the whole module. */
unsigned sha1scope_detect_features(void) { return SHA1SCOPE_CPU_SIMD128; }

#else
unsigned sha1scope_detect_features(void) { return 0; }
#endif
