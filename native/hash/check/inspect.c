/* sha1scope_inspect: checks one block, and reports what each stage found. */
#include "check/safe-hash.h"
#include "check/tail.h"
#include "recompress/recompress.h"

void sha1scope_inspect(const sha1scope_kernel *kernel, unsigned modes,
                       const uint32_t chaining_in[5], const uint8_t block[SHA1SCOPE_BLOCK_BYTES],
                       sha1scope_report *report) {
  const sha1scope_code *code = code_for_one(kernel ? kernel : sha1scope_kernel_default());
  sha1scope_slot slot;
  memmove(report->chaining_out, chaining_in, sizeof report->chaining_out);
  code->compressor->keep(report->chaining_out, block, &slot);
  report->prefix_mask = code->prefix(&slot);
  report->mask = 0;
  report->partner_count = 0;

  const kept_block kept = whole_slot(&slot, block, report->chaining_out);
  bool attacked = false;
  for (unsigned dv = 0; dv < SHA1SCOPE_DV_COUNT; dv++) {
    if (!(report->prefix_mask >> dv & 1) || !passes_tail(code, &kept, dv)) continue;
    sha1scope_candidate candidate;
    sha1scope_partner *partner = &report->partners[report->partner_count++];
    make_candidate(&candidate, &kept, dv, true);
    sha1scope_cross_at_pivot(&candidate);
    sha1scope_recompress(&candidate, modes & SHA1SCOPE_REDUCED_ROUND, partner);
    report->mask |= 1u << dv;
    attacked |= partner->attack;
  }
  if (attacked && (modes & SHA1SCOPE_SAFE_HASH)) defuse(code, report->chaining_out, block);
}
