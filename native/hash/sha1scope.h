/* Streaming SHA-1 with collision detection: the core's whole public interface.
 *
 * Each block is compressed and then checked against 32 disturbance vectors (DVs), the patterns that
 * known attacks follow. A filter of bit conditions rules out nearly all DVs: first its *prefix*,
 * which runs on every block, and then its *tail*, which runs for the DVs that are left. A DV that
 * passes both is settled by *recompression*.
 *
 * Nothing here allocates, locks or keeps state outside a context, so any number of threads may
 * hash at once. An optimized call uses up to 36 KiB of stack. */
#ifndef SHA1SCOPE_H
#define SHA1SCOPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef SHA1SCOPE_MINIMAL
#ifdef __cplusplus
extern "C" {
#endif
#endif /* SHA1SCOPE_MINIMAL */

#define SHA1SCOPE_BLOCK_BYTES 64
#define SHA1SCOPE_DIGEST_BYTES 20

/* A mask has one bit for each DV, in the order of solver/vectors.ts. */
#define SHA1SCOPE_DV_COUNT 32

/* One compiled combination of a compression function, the instruction set (ISA) of the prefix, and
 * its budget: how many groups of conditions the prefix tests. */
typedef struct sha1scope_kernel {
  const char *id; /* "COMPRESS+ISA@BUDGET" */
  const char *compress;
  const char *isa;
  unsigned budget;
  unsigned width;    /* how many messages it hashes at once */
  bool pair_default; /* what "COMPRESS+ISA" means without a budget */
  const struct sha1scope_code *code;
} sha1scope_kernel;

size_t sha1scope_kernel_count(void);
const sha1scope_kernel *sha1scope_kernel_at(size_t index);
#ifndef SHA1SCOPE_MINIMAL
/* Takes an id with or without its "@BUDGET". NULL if this build has no such kernel. */
const sha1scope_kernel *sha1scope_kernel_find(const char *id);
#endif /* SHA1SCOPE_MINIMAL */
bool sha1scope_kernel_supported(const sha1scope_kernel *kernel);
/* Of the kernels that this CPU can run, the one expected to be fastest for one message. */
const sha1scope_kernel *sha1scope_kernel_default(void);

/* Modes, to be or-ed together. With none, hashing behaves as it does in git. */
enum {
  SHA1SCOPE_SAFE_HASH = 1,     /* compress an attacked block twice more */
  SHA1SCOPE_REDUCED_ROUND = 2, /* also accept a partner block with the same chaining input */
  SHA1SCOPE_NO_FILTER = 4,     /* recompress every block for every DV */
  SHA1SCOPE_PLAIN = 8,         /* no detection: the kernel's compression function alone */
  /* These two cut the check short, so that its stages can be timed. They detect nothing. */
  SHA1SCOPE_STOP_AFTER_PREFIX = 16,
  SHA1SCOPE_STOP_AFTER_TAIL = 32
};

/* A plain struct: copy it to fork a hash. The counters stay readable after sha1scope_final. */
typedef struct sha1scope_ctx {
  const sha1scope_kernel *kernel;
  uint64_t length;         /* bytes taken in */
  uint64_t blocks;         /* blocks compressed, padding included */
  uint64_t tail_entries;   /* blocks in which a DV survived the prefix */
  uint64_t recompressions; /* (block, DV) pairs that survived the whole check */
  uint64_t attacks;        /* blocks found to be part of a collision attack */
  uint32_t chaining[5];
  uint32_t modes;
  uint8_t buffer[SHA1SCOPE_BLOCK_BYTES];
} sha1scope_ctx;

/* The kernel must be supported; NULL means the default one. */
void sha1scope_init(sha1scope_ctx *ctx, const sha1scope_kernel *kernel, unsigned modes);
/* On return every whole block so far has been checked, and the counters and chaining value say so.
 * Long pieces are fastest: 16 KiB or more fills the recompression lanes. */
void sha1scope_update(sha1scope_ctx *ctx, const void *data, size_t length);
/* Writes the digest and wipes the buffered input. True if the message holds an attack. */
bool sha1scope_final(sha1scope_ctx *ctx, uint8_t digest[SHA1SCOPE_DIGEST_BYTES]);

#ifndef SHA1SCOPE_MINIMAL
/* The same as sha1scope_kernel_default, for many messages at once. */
const sha1scope_kernel *sha1scope_kernel_default_many(void);

/* The next bytes of one of many messages. */
typedef struct sha1scope_piece {
  sha1scope_ctx *ctx;
  const void *data;
  size_t length;
  uint8_t *digest; /* where the digest goes if the message ends here; NULL if more will follow */
} sha1scope_piece;

/* Working memory for one call at a time. It needs no setting up, and carries nothing over. */
typedef struct sha1scope_scratch {
  uint64_t opaque[4096];
} sha1scope_scratch;

/* Has the effect of sha1scope_update for each piece, followed by sha1scope_final if it has a
 * digest; its context's `attacks` gives the verdict. No context may appear twice.
 *
 * A kernel of width N hashes N pieces at once, if they have the first one's kernel and modes. That
 * is fastest with several times N of them. Pieces go one by one where that is faster, in
 * reduced-round mode, without the filter, and in safe-hash mode unless they begin their message. */
void sha1scope_update_many(const sha1scope_piece pieces[], size_t count,
                           sha1scope_scratch *scratch);

/* Whether the default kernel for many messages would put pieces of these lengths into its lanes.
 * If not, the default for one message is faster, since its budget is tuned for that case. */
bool sha1scope_lanes_pay(const size_t lengths[], size_t count);
#endif /* SHA1SCOPE_MINIMAL */

/* The block that would collide with a given one under one DV, and its chaining values. */
typedef struct sha1scope_partner {
  unsigned dv;
  uint8_t block[SHA1SCOPE_BLOCK_BYTES];
  uint32_t chaining_in[5];
  uint32_t chaining_out[5];
  bool attack;
} sha1scope_partner;

typedef struct sha1scope_report {
  uint32_t chaining_out[5]; /* what the next block starts from, after any safe-hash passes */
  uint32_t prefix_mask;     /* the DVs that survive the kernel's prefix */
  uint32_t mask;            /* the DVs that survive its tail too */
  size_t partner_count;     /* one for each bit of mask, lowest first */
  sha1scope_partner partners[SHA1SCOPE_DV_COUNT];
} sha1scope_report;

/* Everything detection learns about one block, from the kernel's own filter and the general
 * recompression. Of the modes, only SAFE_HASH and REDUCED_ROUND apply. */
void sha1scope_inspect(const sha1scope_kernel *kernel, unsigned modes,
                       const uint32_t chaining_in[5], const uint8_t block[SHA1SCOPE_BLOCK_BYTES],
                       sha1scope_report *report);

/* CPU features that both the processor and the OS support. The last four only affect speed. */
enum {
  SHA1SCOPE_CPU_SSE2 = 1,
  SHA1SCOPE_CPU_SHANI = 2,  /* with SSSE3 and SSE4.1 */
  SHA1SCOPE_CPU_AVX2 = 4,   /* with BMI1 and BMI2 */
  SHA1SCOPE_CPU_AVX512 = 8, /* F, VL and BW */
  SHA1SCOPE_CPU_NEON = 16,
  SHA1SCOPE_CPU_ARMV8_SHA1 = 32,
  SHA1SCOPE_CPU_SIMD128 = 64,        /* of WebAssembly */
  SHA1SCOPE_CPU_FULL_AVX2 = 128,     /* AVX2 is not run as two 128-bit halves */
  SHA1SCOPE_CPU_NEOVERSE_V = 256,    /* has the vector pipes for two SHA chains */
  SHA1SCOPE_CPU_FAST_SHA1MSG2 = 512, /* that instruction beats plain vector code */
  SHA1SCOPE_CPU_FAST_LANES = 1024    /* AVX2 beats SHA-NI even on short messages */
};
unsigned sha1scope_cpu_features(void);
/* From now on acts as if the CPU lacked these features, to test or time what other CPUs run. Call
 * it while nothing is being hashed. */
void sha1scope_hide_cpu_features(unsigned features);

#ifndef SHA1SCOPE_MINIMAL
#ifdef __cplusplus
}
#endif
#endif /* SHA1SCOPE_MINIMAL */

#endif
