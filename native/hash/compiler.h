/* What the core asks of the compiler. Vector code needs gcc or clang; the rest is plain C11.
 *
 * Instruction sets are switched on per function, never per file, so no build flag can leak an
 * instruction into code that runs before dispatch. */
#ifndef SHA1SCOPE_COMPILER_H
#define SHA1SCOPE_COMPILER_H

#if defined(__GNUC__) || defined(__clang__)
#define INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define UNROLLED _Pragma("GCC unroll 80")
/* Makes the compiler finish its stores to an object, and forget what it knows of the contents. */
#define SETTLE(object) __asm__ volatile("" : "+m"(object))
/* Makes the compiler have a value ready here. */
#define FINISH(value) __asm__ volatile("" : SCALAR_REGISTER(value))
#define SCALAR_REGISTER "+r"
#if defined(__x86_64__)
#define SHA1SCOPE_X64 1
#elif defined(__aarch64__) && !defined(__AARCH64EB__)
#define SHA1SCOPE_ARM64 1
#endif
#else
#define INLINE static inline
#define NOINLINE
#define UNROLLED
#define SETTLE(object) ((void)0)
#endif

#define TARGET_BASELINE
#define TARGET_SHANI __attribute__((target("sha,sse4.1")))
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2")))
#define TARGET_SHANI_AVX2 __attribute__((target("sha,avx2,bmi,bmi2")))
#define TARGET_AVX512 __attribute__((target("avx512f,avx512vl")))
#ifdef __clang__
#define TARGET_ARMV8 __attribute__((target("sha2")))
#else
#define TARGET_ARMV8 __attribute__((target("+crypto")))
#endif

#endif
