/* Checks this build, on this CPU. Real collisions exercise only one of the 32 disturbance vectors
 * (DVs), so there is also a witness for each: a block that meets all of its conditions. */
#include <stdio.h>

#include "../sha1dc/sha1.h"
#include "recompress/recompress.h"
#include "samples.h"

static int passed, failed;

static void expect(bool holds, const char *who, const char *what) {
  *(holds ? &passed : &failed) += 1;
  if (!holds) printf("FAILED, %s: %s\n", who, what);
}

static void expect_final(SHA1_CTX *ctx, int attacked, const char *hex, const char *what) {
  unsigned char digest[20];
  char text[41];
  const int verdict = SHA1DCFinal(digest, ctx);
  for (int i = 0; i < 20; i++) snprintf(text + 2 * i, 3, "%02x", digest[i]);
  expect(verdict == attacked && strcmp(text, hex) == 0, "SHA1DC", what);
}

static void check_interface(void) {
  SHA1_CTX safe, plain;
  SHA1DCInit(&safe);
  SHA1DCUpdate(&safe, "abc", 3);
  expect_final(&safe, 0, "a9993e364706816aba3e25717850c26c9cd0d89d", "the digest of \"abc\"");

  SHA1DCInit(&safe);
  SHA1DCSetSafeHash(&safe, 1);
  SHA1DCUpdate(&safe, (const char *)SHAMBLES, 100);
  memcpy(&plain, &safe, sizeof plain);
  SHA1DCSetSafeHash(&plain, 0);
  SHA1DCUpdate(&safe, (const char *)SHAMBLES + 100, sizeof SHAMBLES - 100);
  SHA1DCUpdate(&plain, (const char *)SHAMBLES + 100, sizeof SHAMBLES - 100);
  expect_final(&plain, 1, "8ac60ba76f1999a1ab70223f225aefdc78d4ddc0", "Shambles is an attack");
  expect_final(&safe, 1, "4f3d9be4a472c4dae83c6314aa6c36a064c1fd14", "the safe hash of Shambles");
}

#ifndef SHA1SCOPE_MINIMAL
/* Hashes Shambles among many of its truncations. Only the whole message is an attack. */
static void check_many(void) {
  enum { COUNT = 300, WHOLE = 131 };
  const char *messages[COUNT];
  size_t lengths[COUNT];
  unsigned char digests[COUNT][20], alone[20];
  int attacked[COUNT];
  for (size_t n = 0; n < COUNT; n++) {
    messages[n] = (const char *)SHAMBLES;
    lengths[n] = n == WHOLE ? sizeof SHAMBLES : 2 * n;
  }
  bool right = SHA1DCMany(COUNT, messages, lengths, digests, attacked) == 1;
  for (size_t n = 0; n < COUNT; n++) {
    SHA1_CTX ctx;
    SHA1DCInit(&ctx);
    SHA1DCSetUseDetectColl(&ctx, 0);
    SHA1DCUpdate(&ctx, messages[n], lengths[n]);
    SHA1DCFinal(alone, &ctx);
    right = right && attacked[n] == (n == WHOLE) && memcmp(alone, digests[n], 20) == 0;
  }
  expect(right, "SHA1DCMany", "Shambles among other messages");
}

/* Hashes all witnesses in every lane, and then again with Shambles in the lane `guilty`. */
static bool lanes_agree(const sha1scope_kernel *kernel, size_t guilty) {
  static sha1scope_scratch scratch;
  sha1scope_ctx contexts[MOST_LANES];
  sha1scope_piece pieces[MOST_LANES];
  uint8_t attacked[sizeof WITNESSES] = {0}; /* Shorter messages would be hashed one by one. */
  memcpy(attacked, SHAMBLES, sizeof SHAMBLES);
  bool right = true;
  for (int real = 0; real < 2; real++) {
    for (size_t lane = 0; lane < kernel->width; lane++) {
      const void *data = real && lane == guilty ? attacked : (const void *)WITNESSES;
      sha1scope_init(&contexts[lane], kernel, 0);
      pieces[lane] = (sha1scope_piece){&contexts[lane], data, sizeof WITNESSES, NULL};
    }
    sha1scope_update_many(pieces, kernel->width, &scratch);
    for (size_t lane = 0; lane < kernel->width; lane++) {
      right = right && contexts[lane].attacks == (real && lane == guilty) &&
              (real || contexts[lane].recompressions == WITNESS_SURVIVORS);
    }
  }
  return right;
}
#endif /* SHA1SCOPE_MINIMAL */

/* Plants an attack by giving a witness its partner's output, and seeks it at each queue length. */
static bool finds_planted_attack(const sha1scope_code *code, const uint8_t *block,
                                 const sha1scope_partner *partner) {
  uint32_t chaining[5] = {0};
  sha1scope_slot slot;
  sha1scope_candidate queue[MOST_LANES];
  code->compressor->keep(chaining, block, &slot);
  const kept_block kept = whole_slot(&slot, block, partner->chaining_out);
  for (size_t count = 1; count <= MOST_LANES; count++) {
    sha1scope_candidate *last = &queue[count - 1];
    make_candidate(last, &kept, partner->dv, false);
    sha1scope_cross_at_pivot(last);
    const sha1scope_screen *screen = code->choose_screen(code, count);
    if (sha1scope_find_attacks(screen, queue, count, false) != 1u << (count - 1)) return false;
    last->chaining_out[count % 5] ^= 1;
  }
  return true;
}

static void check_kernel(const sha1scope_kernel *kernel) {
  sha1scope_ctx ctx;
  uint8_t digest[20];
  sha1scope_init(&ctx, kernel, 0);
  sha1scope_update(&ctx, SHAMBLES, sizeof SHAMBLES);
  expect(sha1scope_final(&ctx, digest), kernel->id, "Shambles is an attack");

  sha1scope_init(&ctx, kernel, 0);
  sha1scope_update(&ctx, WITNESSES, sizeof WITNESSES);
  expect(ctx.recompressions == WITNESS_SURVIVORS && !ctx.attacks, kernel->id,
         "all witnesses in a row");
#ifndef SHA1SCOPE_MINIMAL
  for (size_t lane = 0; lane < kernel->width; lane++)
    expect(lanes_agree(kernel, lane), kernel->id, "a lane");
#endif /* SHA1SCOPE_MINIMAL */

  for (unsigned dv = 0; dv < SHA1SCOPE_DV_COUNT; dv++) {
    const uint32_t chaining[5] = {0};
    sha1scope_report report;
    sha1scope_inspect(kernel, 0, chaining, WITNESSES[dv], &report);
    bool right = report.mask == WITNESS_MASKS[dv];
    for (size_t i = 0; i < report.partner_count; i++) {
      right =
          right && finds_planted_attack(code_for_one(kernel), WITNESSES[dv], &report.partners[i]);
    }
    expect(right, kernel->id, DV_NAMES[dv]);
  }
}

int main(void) {
  printf("Exported with %s. This CPU runs %s.\n", SHA1DC_EXPORTED_KERNEL, SHA1DCKernel());
  check_interface();
#ifndef SHA1SCOPE_MINIMAL
  check_many();
#endif /* SHA1SCOPE_MINIMAL */
  for (size_t i = 0; i < sha1scope_kernel_count(); i++) {
    const sha1scope_kernel *kernel = sha1scope_kernel_at(i);
    if (sha1scope_kernel_supported(kernel)) {
      check_kernel(kernel);
    } else {
      printf("Not tested, because this CPU cannot run it: %s\n", kernel->id);
    }
  }
  printf("%d passed, %d failed\n", passed, failed);
  return failed > 0;
}
