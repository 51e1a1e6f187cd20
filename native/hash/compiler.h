/* What the core asks of the compiler. Vector code needs gcc or clang; the rest is plain C11.
 *
 * Instruction sets are switched on per function, never per file, so no build flag can leak an
 * instruction into code that runs before dispatch.
 *
 * The whole core can be one translation unit, as it is in the one-file export. So no static name is
 * used twice within an architecture, and a template leaves none of its parameters defined. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SHA1SCOPE_SANITIZED 1
#endif
#endif

#if defined(__GNUC__) || defined(__clang__)
/* Unrolled, and with a sanitizer's checks in every step, a kernel takes minutes to compile. */
#if defined(SHA1SCOPE_SANITIZED) || defined(__SANITIZE_ADDRESS__)
#define INLINE static inline __attribute__((unused))
#define UNROLLED
#else
#define INLINE static inline __attribute__((always_inline, unused))
#define UNROLLED _Pragma("GCC unroll 80")
#endif
#define NOINLINE __attribute__((noinline))
/* Stands before a feature of C11, so that -std=gnu99 -pedantic accepts it. */
#define USES_C11 __extension__
/* Makes the compiler finish its stores to an object, and forget what it knows of the contents. */
#define SETTLE(object) __asm__ volatile("" : "+m"(object))
/* Makes the compiler compute a value by this point, and not move that work further down. */
#define FINISH(value) __asm__ volatile("" : SCALAR_REGISTER(value))
#define SCALAR_REGISTER "+r"
/* Asks for bytes ahead of time. A loop with a filter in it is too long for the CPU's own
 * out-of-order execution to reach the next blocks' loads early. */
#define PREFETCH(start, offset) __builtin_prefetch((const void *)((uintptr_t)(start) + (offset)))
#if defined(__x86_64__)
#define SHA1SCOPE_X64 1
#define VECTOR_REGISTER "+v"
#elif defined(__aarch64__) && !defined(__AARCH64EB__)
#define SHA1SCOPE_ARM64 1
#define VECTOR_REGISTER "+w"
#elif defined(__wasm_simd128__)
#define SHA1SCOPE_WASM 1
#endif
#else
#define INLINE static inline
#define NOINLINE
#define USES_C11
#define UNROLLED
#define SETTLE(object) ((void)0)
#define PREFETCH(start, offset) ((void)(start))
#endif

/* A compiler barrier: a vector must be computed by this point. Compilers would otherwise sum a step
 * in the order with the longest dependency chain, and bunch up work that should be spread. */
#ifdef VECTOR_REGISTER
#define READY(value) __asm__ volatile("" : VECTOR_REGISTER(value))
#else
#define READY(value) ((void)0) /* A WebAssembly engine orders the work by itself. */
#endif

/* A jump to the next instruction. On Zen 5 a long unrolled loop with no branch can lose a tenth of
 * its speed, depending on its address, as if only a branch re-entered the micro-op cache. */
#ifdef SHA1SCOPE_X64
#define BRANCH_TARGET() __asm__ volatile("jmp 2f\n2:")
#else
#define BRANCH_TARGET() ((void)0)
#endif

#define ALIGNED(bytes) USES_C11 _Alignas(bytes)

/* Code that is written once for several instruction sets (ISAs) finds the current one's names
 * through a macro that its user defines, such as `#define ISA(name) avx2_##name`. */
#define VECTOR ISA(vector)
#define LANES ((int)(sizeof(VECTOR) / sizeof(uint32_t)))
/* How many words of each lane ISA(load_columns) loads. */
#define COLUMNS (LANES == 4 || LANES == 8 ? 4 : 16)

#define TARGET_BASELINE
#define TARGET_SHANI __attribute__((target("sha,sse4.1")))
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2")))
#define TARGET_SHANI_AVX2 __attribute__((target("sha,avx2,bmi,bmi2")))
#define TARGET_AVX512 __attribute__((target("avx512f,avx512vl,avx512bw,bmi,bmi2")))
#ifdef __clang__
#define TARGET_ARMV8 __attribute__((target("sha2")))
#else
#define TARGET_ARMV8 __attribute__((target("+crypto")))
#endif

/* The numbers of the lowest and the highest bit of a mask that is not 0. */
#if defined(__GNUC__) || defined(__clang__)
INLINE unsigned lowest_bit(uint64_t mask) { return (unsigned)__builtin_ctzll(mask); }
INLINE unsigned highest_bit(uint64_t mask) { return 63 - (unsigned)__builtin_clzll(mask); }
#else
INLINE unsigned highest_bit(uint64_t mask) { return mask > 1 ? 1 + highest_bit(mask >> 1) : 0; }
INLINE unsigned lowest_bit(uint64_t mask) { return highest_bit(mask & (0 - mask)); }
#endif
