/* SHA-1 with collision detection, source-compatible with the sha1collisiondetection library.
 *
 * Exported by sha1scope {{version}} with:
 * {{chosenInFull}}
 * On a CPU that can run none of these, another kernel takes over. All reach the same verdicts. */
#ifndef SHA1DC_SHA1_H
#define SHA1DC_SHA1_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SHA1DC_EXPORTED_KERNEL "{{kernel}}"

/* The sha1collisiondetection library has a larger SHA1_CTX, and its code would write past the end
 * of this one. It has none of these symbols, so a program that mixes the two does not link. */
#define SHA1DCInit SHA1DCFastInit
#define SHA1DCUpdate SHA1DCFastUpdate
#define SHA1DCFinal SHA1DCFastFinal
#define SHA1DCSetSafeHash SHA1DCFastSetSafeHash
#define SHA1DCSetUseUBC SHA1DCFastSetUseUBC
#define SHA1DCSetUseDetectColl SHA1DCFastSetUseDetectColl
#define SHA1DCSetDetectReducedRoundCollision SHA1DCFastSetDetectReducedRoundCollision
#ifndef SHA1SCOPE_MINIMAL
#define SHA1DCMany SHA1DCFastMany
#endif /* SHA1SCOPE_MINIMAL */
#define SHA1DCKernel SHA1DCFastKernel

/* May be copied with memcpy to fork a hash. It owns no memory. */
typedef struct {
  uint64_t opaque[18];
} SHA1_CTX;

void SHA1DCInit(SHA1_CTX *ctx);
void SHA1DCUpdate(SHA1_CTX *ctx, const char *data, size_t length);
/* Writes the digest and wipes the buffered input. Returns 1 after an attack, and otherwise 0. */
int SHA1DCFinal(unsigned char digest[20], SHA1_CTX *ctx);

/* On at first, unless the library is built with -DSHA1DC_INIT_SAFE_HASH_DEFAULT=0. An attacked
 * message then gets another digest than plain SHA-1 would give it. */
void SHA1DCSetSafeHash(SHA1_CTX *ctx, int on);
/* On at first. Off, every block is recompressed 32 times, for the same verdict. */
void SHA1DCSetUseUBC(SHA1_CTX *ctx, int on);
/* On at first. Off, this is plain SHA-1. */
void SHA1DCSetUseDetectColl(SHA1_CTX *ctx, int on);
/* Off at first. On, collisions of SHA-1 with fewer steps count as attacks too. */
void SHA1DCSetDetectReducedRoundCollision(SHA1_CTX *ctx, int on);

/* The reference library does not have what follows. */

#ifndef SHA1SCOPE_MINIMAL
/* Hashes whole messages, as many at once as the CPU has lanes for, which pays from a few dozen on.
 * The digests are plain SHA-1, as in git. Sets attacked[n] to 1 if message n holds an attack and to
 * 0 if not, unless `attacked` is NULL. Returns how many were attacked. */
size_t SHA1DCMany(size_t count, const char *const messages[], const size_t lengths[],
                  unsigned char digests[][20], int attacked[]);
#endif /* SHA1SCOPE_MINIMAL */

/* The id of the kernel that SHA1DCInit picks on this CPU. */
const char *SHA1DCKernel(void);

#ifdef __cplusplus
}
#endif

#endif
