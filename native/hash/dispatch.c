/* Chooses, at run time, among the kernels of this build. */
#include <stdatomic.h>
#include <string.h>

#include "kernel.h"

/* CPU features and default kernels are cached on first use. Racing threads store equal values. */
#define FEATURES_KNOWN (1u << 31)
atomic_uint sha1scope_known_features;
USES_C11 typedef _Atomic(const sha1scope_kernel *) atomic_kernel;
static atomic_kernel default_for_one, default_for_many;

NOINLINE void sha1scope_hide_cpu_features(unsigned features) {
  /* Hiding AVX2 also hides the features that no CPU has without it. */
  if (features & SHA1SCOPE_CPU_AVX2) features |= SHA1SCOPE_CPU_FULL_AVX2 | SHA1SCOPE_CPU_AVX512;
  sha1scope_known_features = (sha1scope_detect_features() & ~features) | FEATURES_KNOWN;
  default_for_one = default_for_many = NULL;
}

unsigned sha1scope_cpu_features(void) {
  unsigned features;
  while (!(features = atomic_load_explicit(&sha1scope_known_features, memory_order_relaxed)))
    sha1scope_hide_cpu_features(0);
  return features & ~FEATURES_KNOWN;
}

size_t sha1scope_kernel_count(void) { return sha1scope_kernels_length; }

const sha1scope_kernel *sha1scope_kernel_at(size_t index) {
  return index < sha1scope_kernels_length ? sha1scope_kernels[index] : NULL;
}

bool sha1scope_kernel_supported(const sha1scope_kernel *kernel) { return can_run(kernel->code); }

INLINE const sha1scope_kernel *default_among(const sha1scope_kernel *const *preferred,
                                             atomic_kernel *known) {
  const sha1scope_kernel *kernel = atomic_load_explicit(known, memory_order_relaxed);
  if (kernel) return kernel;
  while (!sha1scope_kernel_supported(*preferred)) preferred++;
  atomic_store_explicit(known, *preferred, memory_order_relaxed);
  return *preferred;
}

const sha1scope_kernel *sha1scope_kernel_default(void) {
  return default_among(sha1scope_preferred_for_one, &default_for_one);
}

#ifndef SHA1SCOPE_MINIMAL
const sha1scope_kernel *sha1scope_kernel_default_many(void) {
  const bool full = sha1scope_cpu_features() & (SHA1SCOPE_CPU_FULL_AVX2 | SHA1SCOPE_CPU_NEOVERSE_V);
  return default_among(full ? sha1scope_preferred_for_many : sha1scope_preferred_without_full_avx2,
                       &default_for_many);
}

const sha1scope_kernel *sha1scope_kernel_find(const char *id) {
  const size_t length = strlen(id);
  for (size_t i = 0; i < sha1scope_kernels_length; i++) {
    const sha1scope_kernel *kernel = sha1scope_kernels[i];
    if (strncmp(kernel->id, id, length) != 0) continue;
    if (kernel->id[length] == '\0' || (kernel->id[length] == '@' && kernel->pair_default)) {
      return kernel;
    }
  }
  return NULL;
}
#endif /* SHA1SCOPE_MINIMAL */
