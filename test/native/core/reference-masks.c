/* Asks the reference library. With blocks on stdin, writes the mask of each; with an argument,
 * writes each DV's test step and message difference instead. */
#include <stdio.h>

#include "steps.h"
#include "ubc_check.h"

int main(int argc, char **argv) {
  (void)argv;
  if (argc > 1) {
    for (const dv_info_t *dv = sha1_dvs; dv->dvType; dv++) {
      printf("%s(%d,%d) %d %d", dv->dvType == 1 ? "I" : "II", dv->dvK, dv->dvB, dv->maskb,
             dv->testt);
      for (int t = 0; t < 80; t++) printf(" %u", dv->dm[t]);
      printf("\n");
    }
    return 0;
  }
  for (uint8_t block[64]; fread(block, sizeof block, 1, stdin) == 1;) {
    uint32_t w[80], mask;
    for (int t = 0; t < 80; t++)
      w[t] = t < 16 ? load_big_endian(block + 4 * t) : WORD_FROM_EARLIER(w, t);
    ubc_check(w, &mask);
    fwrite(&mask, sizeof mask, 1, stdout);
  }
  return 0;
}
