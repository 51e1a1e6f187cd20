// What the reader calls in libdeflate. Most Linux systems have that library without its header, so
// the build needs none. These functions are part of the stable interface of libdeflate.so.0.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" {
struct libdeflate_decompressor *libdeflate_alloc_decompressor();
void libdeflate_free_decompressor(libdeflate_decompressor *);
// Returns 0 if the input starts with a whole deflate stream whose result fits.
int libdeflate_deflate_decompress_ex(libdeflate_decompressor *, const void *input, size_t length,
                                     void *output, size_t room, size_t *taken, size_t *made);
uint32_t libdeflate_adler32(uint32_t sum, const void *bytes, size_t length);
uint32_t libdeflate_crc32(uint32_t crc, const void *bytes, size_t length);
}

#ifdef SHA1SCOPE_LIBDEFLATE
inline constexpr bool kHasLibdeflate = true;
#else
inline constexpr bool kHasLibdeflate = false;
#endif
