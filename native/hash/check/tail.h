/* Runs a kernel's tail, which is a table of tests for each DV. */
#pragma once

#include "kernel.h"

/* The lowest bit of the result is 1 if the test fails. */
INLINE uint32_t run_test(const sha1scope_test *test, const kept_block *kept) {
  return (KEPT(kept, words, test->a_index) >> test->a_bit) ^
         (KEPT(kept, words, test->b_index) >> test->b_bit) ^ test->differ;
}

/* Whether a DV that survived the prefix meets the rest of its conditions. At useful budgets the
 * first two tests nearly always settle it, so the one branch here is predictable. */
INLINE bool passes_tail(const sha1scope_code *code, const kept_block *kept, unsigned dv) {
  const sha1scope_test *test = &code->tail[code->tail_starts[dv]];
  uint32_t left = code->tail_starts[dv + 1] - code->tail_starts[dv], failed;
  do {
    failed = (run_test(test, kept) | run_test(test + 1, kept)) & 1;
    test += 2;
    left = (left - 2) & (failed - 1);
  } while (left);
  return !failed;
}
