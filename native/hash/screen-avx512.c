/* The screen with AVX-512's rotate, three-input logic and 32 registers. It keeps to eight lanes,
 * which short messages fill sooner and which cost no clock speed. */
#include "compiler.h"

#ifdef SHA1SCOPE_X64
#define ROL(x, n) (vector) _mm256_rol_epi32((__m256i)(x), n)
#define SCREEN sha1scope_screen_avx512
#define TARGET TARGET_AVX512
#include "screen-ymm.h"

#include "screen-lanes.h"
#else
#include "recompress.h"
#endif
