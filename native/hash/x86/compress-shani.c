/* Compression on the x86 SHA extensions. */
#include "kernel.h"

#ifdef SHA1SCOPE_X64
#include "x86/rounds-shani.h"

#define COMPRESSOR sha1scope_shani
#define TARGET TARGET_SHANI
#include "templates/compress-rounds.h"
#endif
