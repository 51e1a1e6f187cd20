#include "kernel.h"

#ifdef SHA1SCOPE_ARM64
#include "rounds-armv8.h"

DEFINE_COMPRESSOR(sha1scope_armv8, TARGET_ARMV8);
#endif
