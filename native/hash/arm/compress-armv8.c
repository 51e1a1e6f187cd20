/* Compression on the ARMv8 SHA instructions. */
#include "kernel.h"

#ifdef SHA1SCOPE_ARM64
#include "arm/rounds-armv8.h"

#define COMPRESSOR sha1scope_armv8
#define TARGET TARGET_ARMV8
#include "templates/compress-rounds.h"
#endif
