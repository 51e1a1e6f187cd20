/* The screens in vector lanes, and the choice among all those of x86. */
#include "recompress/recompress.h"

#ifdef SHA1SCOPE_X64
#include "x86/lanes-avx2.h"
#include "x86/lanes-avx512.h"

#define ISA(name) avx2_##name
#define TARGET TARGET_AVX2
#define SCREEN(name) name##_avx2
#include "templates/screen-lanes.h"

#ifndef SHA1SCOPE_MINIMAL
#include "x86/lanes-sse2.h"

#define ISA(name) sse2_##name
#define TARGET TARGET_BASELINE
#define SCREEN(name) name##_sse2
#include "templates/screen-lanes.h"
#endif /* SHA1SCOPE_MINIMAL */

#undef BITWISE
#define BITWISE(name) AVX512_##name
#define ISA(name) avx512_##name
#define TARGET TARGET_AVX512
#define SCREEN(name) name##_avx512_wide
#include "templates/screen-lanes.h"

#ifndef SHA1SCOPE_MINIMAL
/* An eight-lane screen with AVX-512's rotate and its 32 registers. Unlike 512-bit code, it lowers
 * no CPU's clock speed. */
#undef BITWISE
#define BITWISE(name) AVX512VL_##name
#define AVX512VL_ROL(x, n) (VECTOR) _mm256_rol_epi32((__m256i)(x), n)
#define AVX512VL_CHOOSE C_CHOOSE
#define AVX512VL_PARITY C_PARITY
#define AVX512VL_MAJORITY C_MAJORITY
#define ISA(name) avx2_##name
#define TARGET TARGET_AVX512
#define SCREEN(name) name##_avx512
#include "templates/screen-lanes.h"
#endif /* SHA1SCOPE_MINIMAL */
#undef BITWISE
#define BITWISE(name) C_##name

/* A vector screen costs as much as four or five SHA-NI screens, however few lanes are filled. */
const sha1scope_screen *sha1scope_choose_x86(const sha1scope_code *code, size_t count) {
  const unsigned features = sha1scope_cpu_features();
  const bool avx512 = features & SHA1SCOPE_CPU_AVX512;
  const bool shani = (code->needs & SHA1SCOPE_CPU_SHANI) && !code->wide;
  if (shani && count <= (avx512 ? 4 : 5)) return &sha1scope_screen_shani;
  /* CPUs old enough to slow down for 512-bit code have no SHA instructions. */
  const bool at_full_speed = code->needs & (SHA1SCOPE_CPU_SHANI | SHA1SCOPE_CPU_AVX512);
  if (avx512 && at_full_speed && count > 8) return &sha1scope_screen_avx512_wide;
#ifndef SHA1SCOPE_MINIMAL
  if (avx512) return &sha1scope_screen_avx512;
  if (!(features & SHA1SCOPE_CPU_AVX2) && !shani && count > 1) return &sha1scope_screen_sse2;
#endif /* SHA1SCOPE_MINIMAL */
  if (features & SHA1SCOPE_CPU_AVX2) return &sha1scope_screen_avx2;
  return shani ? &sha1scope_screen_shani : &sha1scope_screen_scalar;
}
#endif
