#include "kernel.h"

#ifdef SHA1SCOPE_X64
#include "rounds-shani.h"

DEFINE_COMPRESSOR(sha1scope_shani, TARGET_SHANI);
#endif
