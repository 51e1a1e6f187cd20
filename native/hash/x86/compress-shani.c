/* Compression on the x86 SHA extensions. */
#include "kernel.h"

#ifdef SHA1SCOPE_X64
#include "x86/rounds-shani.h"

#include "templates/compress-rounds.h"

const sha1scope_compressor sha1scope_shani = {plain_in_rounds, keep_in_rounds};
#endif
