/* Compression on the ARMv8 SHA instructions. */
#include "kernel.h"

#ifdef SHA1SCOPE_ARM64
#include "arm/rounds-armv8.h"

#include "templates/compress-rounds.h"

const sha1scope_compressor sha1scope_armv8 = {plain_in_rounds, keep_in_rounds};
#endif
