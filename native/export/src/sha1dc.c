/* The reference library's interface, on the sha1scope core. */
#include "../sha1dc/sha1.h"
#include "sha1scope.h"

_Static_assert(sizeof(sha1scope_ctx) <= sizeof(SHA1_CTX), "SHA1_CTX must hold a context");
_Static_assert(_Alignof(sha1scope_ctx) <= _Alignof(SHA1_CTX), "SHA1_CTX must align a context");

static sha1scope_ctx *core(SHA1_CTX *ctx) { return (sha1scope_ctx *)ctx; }

static void set_mode(SHA1_CTX *ctx, uint32_t mode, bool on) {
  core(ctx)->modes = on ? core(ctx)->modes | mode : core(ctx)->modes & ~mode;
}

void SHA1DCInit(SHA1_CTX *ctx) { sha1scope_init(core(ctx), NULL, SHA1SCOPE_SAFE_HASH); }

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

const char *SHA1DCKernel(void) { return sha1scope_kernel_default()->id; }
