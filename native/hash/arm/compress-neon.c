/* Compression with the schedule in NEON, for any 64-bit ARM CPU. */
#include "kernel.h"

#ifdef SHA1SCOPE_ARM64
#include "arm/vector-neon.h"

#define ISA(name) portable_neon_##name
#define COMPRESSOR sha1scope_portable_neon
#define TARGET TARGET_BASELINE

typedef uint32x4_t VECTOR;

INLINE VECTOR ISA(load_words)(const uint8_t *bytes) { return mirror(load_message(bytes)); }

#define FOLLOWING(x, y, n) vextq_u32(y, x, 4 - (n))

#include "templates/schedule-vector.h"
#endif
