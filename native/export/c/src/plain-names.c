/* The interface again, under the symbols that its header renames: for dlsym, and for code that was
 * compiled with another header. That mix is safe, since no other SHA1_CTX is smaller. */
#include "../sha1dc/sha1.h"

#undef SHA1DCInit
#undef SHA1DCUpdate
#undef SHA1DCFinal
#undef SHA1DCSetSafeHash
#undef SHA1DCSetUseUBC
#undef SHA1DCSetUseDetectColl
#undef SHA1DCSetDetectReducedRoundCollision
#undef SHA1DCKernel

/* A definition, after its prototype. */
#define DEFINE(signature) \
  signature;              \
  signature

DEFINE(void SHA1DCInit(SHA1_CTX *ctx)) { SHA1DCFastInit(ctx); }
DEFINE(void SHA1DCUpdate(SHA1_CTX *ctx, const char *data, size_t length)) {
  SHA1DCFastUpdate(ctx, data, length);
}
DEFINE(int SHA1DCFinal(unsigned char digest[20], SHA1_CTX *ctx)) {
  return SHA1DCFastFinal(digest, ctx);
}
DEFINE(void SHA1DCSetSafeHash(SHA1_CTX *ctx, int on)) { SHA1DCFastSetSafeHash(ctx, on); }
DEFINE(void SHA1DCSetUseUBC(SHA1_CTX *ctx, int on)) { SHA1DCFastSetUseUBC(ctx, on); }
DEFINE(void SHA1DCSetUseDetectColl(SHA1_CTX *ctx, int on)) { SHA1DCFastSetUseDetectColl(ctx, on); }
DEFINE(void SHA1DCSetDetectReducedRoundCollision(SHA1_CTX *ctx, int on)) {
  SHA1DCFastSetDetectReducedRoundCollision(ctx, on);
}
#ifndef SHA1SCOPE_MINIMAL
#undef SHA1DCMany
DEFINE(size_t SHA1DCMany(size_t count, const char *const messages[], const size_t lengths[],
                         unsigned char digests[][20], int attacked[])) {
  return SHA1DCFastMany(count, messages, lengths, digests, attacked);
}
#endif /* SHA1SCOPE_MINIMAL */
DEFINE(const char *SHA1DCKernel(void)) { return SHA1DCFastKernel(); }
