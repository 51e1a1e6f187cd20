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

static kernel_list supported_kernels(bool only_defaults) {
  static const sha1scope_kernel *kernels[1024];
  size_t count = 0;
  for (size_t i = 0; i < sha1scope_kernel_count(); i++) {
    const sha1scope_kernel *kernel = sha1scope_kernel_at(i);
    if (sha1scope_kernel_supported(kernel) && (kernel->pair_default || !only_defaults))
      kernels[count++] = kernel;
  }
  kernels[count] = NULL;
  return kernels;
}

/* For each subset of this CPU's features, prints it, its two defaults and the pairs that it runs.
 */
static void check_subsets(fixture source, fixture attack) {
  const unsigned all = sha1scope_cpu_features();
  for (unsigned hidden = 0; hidden <= all; hidden++) {
    if (hidden & ~all) continue;
    sha1scope_hide_cpu_features(hidden);
    kernel_list kernels = supported_kernels(true);
    EXPECT(check_many(kernels, source, attack, 6) > 0, "without features %u", hidden);
    printf("%u %s %s", sha1scope_cpu_features(), sha1scope_kernel_default()->id,
           sha1scope_kernel_default_many()->id);
    for (; *kernels; kernels++) printf(" %s", (*kernels)->id);
    printf("\n");
  }
}

int main(int argc, char **argv) {
  static fixture first, second;
  kernel_list kernels = supported_kernels(false);
  EXPECT(argc > 1 && *kernels, "usage");
  const char *command = argv[1];
  if (argc > 2) first = read_file(argv[2]);
  if (argc == 4) second = read_file(argv[3]);

  if (strcmp(command, "kernels") == 0) {
    for (; *kernels; kernels++) printf("%s\n", (*kernels)->id);
  } else if (strcmp(command, "digests") == 0) {
    print_digests(kernels, first, (unsigned)atoi(argv[3]), (size_t)atol(argv[4]));
  } else if (strcmp(command, "masks") == 0) {
    check_masks(kernels, first, second);
  } else if (strcmp(command, "screens") == 0) {
    check_screens(kernels, first);
  } else if (strcmp(command, "planted") == 0) {
    check_planted(kernels, first);
    if (sha1scope_cpu_features() & SHA1SCOPE_CPU_FAST_SHA1MSG2) {
      sha1scope_hide_cpu_features(SHA1SCOPE_CPU_FAST_SHA1MSG2);
      check_planted(supported_kernels(true), first);
    }
  } else if (strcmp(command, "many") == 0) {
    printf("%llu\n", (unsigned long long)check_many(kernels, first, second, 40));
  } else {
    EXPECT(strcmp(command, "subsets") == 0, "usage");
    check_subsets(first, second);
  }
  return 0;
}
