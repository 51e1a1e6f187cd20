/* The screen in the eight lanes of AVX2. */
#include "recompress.h"

#ifdef SHA1SCOPE_X64
#define SCREEN sha1scope_screen_avx2
#define TARGET TARGET_AVX2
#include "screen-ymm.h"

#include "screen-lanes.h"
#endif
