/* The reference library's interface, on the sha1scope core. */
#include "../sha1dc/sha1.h"
#include "kernel.h"

#ifndef SHA1DC_INIT_SAFE_HASH_DEFAULT
#define SHA1DC_INIT_SAFE_HASH_DEFAULT 1
#endif

USES_C11 _Static_assert(sizeof(sha1scope_ctx) <= sizeof(SHA1_CTX), "SHA1_CTX must hold a context");
USES_C11 _Static_assert(_Alignof(sha1scope_ctx) <= _Alignof(SHA1_CTX),
                        "SHA1_CTX must align a context");

static sha1scope_ctx *core(SHA1_CTX *ctx) { return (sha1scope_ctx *)ctx; }

static void set_mode(SHA1_CTX *ctx, uint32_t mode, bool on) {
  core(ctx)->modes = on ? core(ctx)->modes | mode : core(ctx)->modes & ~mode;
}

void SHA1DCInit(SHA1_CTX *ctx) {
  sha1scope_init(core(ctx), NULL, SHA1DC_INIT_SAFE_HASH_DEFAULT ? SHA1SCOPE_SAFE_HASH : 0);
}

void SHA1DCUpdate(SHA1_CTX *ctx, const char *data, size_t length) {
  sha1scope_update(core(ctx), data, length);
}

int SHA1DCFinal(unsigned char digest[20], SHA1_CTX *ctx) {
  return sha1scope_final(core(ctx), digest);
}

void SHA1DCSetSafeHash(SHA1_CTX *ctx, int on) { set_mode(ctx, SHA1SCOPE_SAFE_HASH, on); }

void SHA1DCSetUseUBC(SHA1_CTX *ctx, int on) { set_mode(ctx, SHA1SCOPE_NO_FILTER, !on); }

void SHA1DCSetUseDetectColl(SHA1_CTX *ctx, int on) { set_mode(ctx, SHA1SCOPE_PLAIN, !on); }

void SHA1DCSetDetectReducedRoundCollision(SHA1_CTX *ctx, int on) {
  set_mode(ctx, SHA1SCOPE_REDUCED_ROUND, on);
}

#ifndef SHA1SCOPE_MINIMAL
/* The most messages in one batch, which is bounded because their contexts are on the stack. */
#define BATCH 128

NOINLINE static size_t hash_batch(size_t count, const char *const messages[],
                                  const size_t lengths[], unsigned char digests[][20],
                                  int attacked[]) {
  const sha1scope_kernel *kernel = sha1scope_kernel_default_many();
  sha1scope_scratch scratch;
  sha1scope_ctx contexts[BATCH];
  sha1scope_piece pieces[BATCH];
  size_t attacks = 0;
  for (size_t i = 0; i < count; i++) {
    sha1scope_init(&contexts[i], kernel, 0);
    pieces[i] = (sha1scope_piece){&contexts[i], messages[i], lengths[i], digests[i]};
  }
  sha1scope_update_many(pieces, count, &scratch);
  for (size_t i = 0; i < count; i++) {
    attacks += contexts[i].attacks > 0;
    if (attacked) attacked[i] = contexts[i].attacks > 0;
  }
  return attacks;
}

size_t SHA1DCMany(size_t count, const char *const messages[], const size_t lengths[],
                  unsigned char digests[][20], int attacked[]) {
  const sha1scope_kernel *for_one = sha1scope_kernel_default();
  size_t attacks = 0;
  for (size_t n = 0; n < count;) {
    const size_t batch = count - n < BATCH ? count - n : BATCH, end = n + batch;
    if (batch > 1 && sha1scope_lanes_pay(lengths + n, batch)) {
      attacks +=
          hash_batch(batch, messages + n, lengths + n, digests + n, attacked ? attacked + n : NULL);
      n = end;
    }
    for (; n < end; n++) {
      sha1scope_ctx alone;
      sha1scope_init(&alone, for_one, 0);
      sha1scope_update(&alone, messages[n], lengths[n]);
      attacks += sha1scope_final(&alone, digests[n]);
      if (attacked) attacked[n] = alone.attacks > 0;
    }
  }
  return attacks;
}
#endif /* SHA1SCOPE_MINIMAL */

const char *SHA1DCKernel(void) { return sha1scope_kernel_default()->id; }
