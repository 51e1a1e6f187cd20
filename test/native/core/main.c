#include "harness.h"

static fixture read_file(const char *path) {
  FILE *file = fopen(path, "rb");
  EXPECT(file && fseek(file, 0, SEEK_END) == 0, "%s", path);
  const size_t size = (size_t)ftell(file);
  uint8_t *bytes = malloc(size);
  rewind(file);
  EXPECT(bytes && fread(bytes, 1, size, file) == size, "%s", path);
  fclose(file);
  return (fixture){bytes, size};
}

int main(int argc, char **argv) {
  static const sha1scope_kernel *kernels[1024];
  static fixture first, second;
  size_t count = 0;
  for (size_t i = 0; i < sha1scope_kernel_count(); i++) {
    if (sha1scope_kernel_supported(sha1scope_kernel_at(i)))
      kernels[count++] = sha1scope_kernel_at(i);
  }
  EXPECT(argc > 1 && count > 0, "usage");
  if (argc > 2) first = read_file(argv[2]);

  if (strcmp(argv[1], "kernels") == 0) {
    printf("%s\n", sha1scope_kernel_default()->id);
    for (size_t i = 0; i < count; i++) printf("%s\n", kernels[i]->id);
  } else if (strcmp(argv[1], "digests") == 0) {
    print_digests(kernels, first, (unsigned)atoi(argv[3]), (size_t)atol(argv[4]));
  } else if (strcmp(argv[1], "masks") == 0) {
    second = read_file(argv[3]);
    check_masks(kernels, first, second);
  } else if (strcmp(argv[1], "screens") == 0) {
    check_screens(kernels, first);
  } else {
    EXPECT(strcmp(argv[1], "queue") == 0, "usage");
    check_queue(kernels, first);
  }
  return 0;
}
