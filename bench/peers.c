/* Times our kernels beside OpenSSL's plain SHA-1 and the reference detector, in one process.
 *
 * usage: peers ROUNDS DATA_FILE SIZE,SIZE,... CONTESTANT...
 *
 * A contestant is "openssl", "reference", "export", "plain" or a kernel id. Every one hashes each
 * message with its own init, update and final. A round takes the next slice of the data, and times
 * all of them on it in a new order. Prints a line for each sample: size, contestant, round, MiB/s.
 */
#define _POSIX_C_SOURCE 200809L
#define OPENSSL_SUPPRESS_DEPRECATED
#include <dlfcn.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "sha1.h"
#include "sha1scope.h"

#define MIB (1u << 20)
#define SLICE MIB /* short samples follow a machine's moods closely, so ratios stay steady */

typedef struct contestant {
  const char *name;
  void (*hash)(const sha1scope_kernel *kernel, const uint8_t *data, size_t size, uint8_t *digest);
  const sha1scope_kernel *kernel;
} contestant;

static void stop(const char *why, const char *what) {
  fprintf(stderr, "peers: %s %s\n", why, what);
  exit(1);
}

static void openssl(const sha1scope_kernel *unused, const uint8_t *data, size_t size,
                    uint8_t *digest) {
  (void)unused;
  SHA_CTX ctx;
  SHA1_Init(&ctx);
  SHA1_Update(&ctx, data, size);
  SHA1_Final(digest, &ctx);
}

static void reference(const sha1scope_kernel *unused, const uint8_t *data, size_t size,
                      uint8_t *digest) {
  (void)unused;
  SHA1_CTX ctx;
  SHA1DCInit(&ctx);
  SHA1DCSetSafeHash(&ctx, 0);
  SHA1DCUpdate(&ctx, (const char *)data, size);
  SHA1DCFinal(digest, &ctx);
}

/* Without a kernel, this is our own plain SHA-1. */
static void core(const sha1scope_kernel *kernel, const uint8_t *data, size_t size,
                 uint8_t *digest) {
  sha1scope_ctx ctx;
  sha1scope_init(&ctx, kernel, kernel ? 0 : SHA1SCOPE_PLAIN);
  sha1scope_update(&ctx, data, size);
  sha1scope_final(&ctx, digest);
}

/* The export is a shared library here, because its names are both the reference's and the core's.
 */
static struct {
  void (*init)(SHA1_CTX *);
  void (*update)(SHA1_CTX *, const char *, size_t);
  int (*final)(unsigned char *, SHA1_CTX *);
} library;

static void exported(const sha1scope_kernel *unused, const uint8_t *data, size_t size,
                     uint8_t *digest) {
  (void)unused;
  SHA1_CTX ctx; /* the reference's, which is the larger */
  library.init(&ctx);
  library.update(&ctx, (const char *)data, size);
  library.final(digest, &ctx);
}

static void load_export(void) {
  void *handle = dlopen("./export.so", RTLD_NOW);
  if (!handle) stop("cannot load the export:", dlerror());
  *(void **)&library.init = dlsym(handle, "SHA1DCInit");
  *(void **)&library.update = dlsym(handle, "SHA1DCUpdate");
  *(void **)&library.final = dlsym(handle, "SHA1DCFinal");
}

static contestant named(const char *name) {
  if (strcmp(name, "openssl") == 0) return (contestant){name, openssl, NULL};
  if (strcmp(name, "reference") == 0) return (contestant){name, reference, NULL};
  if (strcmp(name, "export") == 0) {
    load_export();
    return (contestant){name, exported, NULL};
  }
  if (strcmp(name, "plain") == 0) return (contestant){name, core, NULL};
  const sha1scope_kernel *kernel = sha1scope_kernel_find(name);
  if (!kernel || !sha1scope_kernel_supported(kernel)) stop("cannot run", name);
  return (contestant){name, core, kernel};
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double mib_per_second(const contestant *who, const uint8_t *slice, size_t size) {
  uint8_t digest[20], expected[20];
  const size_t messages = SLICE / size;
  const double start = now();
  for (size_t i = 0; i < messages; i++) who->hash(who->kernel, slice + i * size, size, digest);
  const double seconds = now() - start;
  openssl(NULL, slice + (messages - 1) * size, size, expected);
  if (memcmp(digest, expected, sizeof digest) != 0) stop("wrong digest from", who->name);
  return (double)(messages * size) / MIB / seconds;
}

static uint8_t *read_slices(const char *path, size_t *slices) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END) != 0) stop("cannot read", path);
  *slices = (size_t)ftell(file) / SLICE;
  uint8_t *data = malloc(*slices * SLICE);
  rewind(file);
  if (!*slices || !data || fread(data, SLICE, *slices, file) != *slices) stop("cannot read", path);
  fclose(file);
  return data;
}

int main(int argc, char **argv) {
  if (argc < 5) stop("usage:", "peers ROUNDS DATA_FILE SIZE,SIZE,... CONTESTANT...");
  const int rounds = atoi(argv[1]), count = argc - 4;
  size_t slices, next_slice = 0;
  const uint8_t *data = read_slices(argv[2], &slices);
  contestant field[count];
  for (int i = 0; i < count; i++) field[i] = named(argv[4 + i]);

  for (int round = 0; round <= rounds; round++) {
    for (const char *text = argv[3]; text; text = strchr(text + 1, ',')) {
      const size_t size = strtoul(text + (*text == ','), NULL, 10);
      if (size == 0 || size > SLICE) stop("bad size in", argv[3]);
      const uint8_t *slice = data + next_slice++ % slices * SLICE;
      mib_per_second(&field[0], slice, size); /* Nobody pays for bringing the slice into cache. */
      for (int left = count; left > 0; left--) {
        const int pick = rand() % left;
        const contestant who = field[pick];
        field[pick] = field[left - 1];
        field[left - 1] = who;
        const double speed = mib_per_second(&who, slice, size);
        if (round > 0) printf("%zu %s %d %.2f\n", size, who.name, round, speed);
      }
    }
  }
  return 0;
}
