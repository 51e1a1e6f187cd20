#ifndef PLANT_H
#define PLANT_H

#include "harness.h"

/* A witness, with its partner's true chaining values as fixtures.ts works them out. Given that
 * output as its own, the witness is an attack in every way that detection can see. */
typedef struct plant {
  uint8_t block[SHA1SCOPE_BLOCK_BYTES];
  uint32_t dv, chaining_in[5], partner_in[5], partner_out[5];
} plant;

#endif
