// Finding programs: this one, the git after it on the PATH, and the git that started it.
#include "launcher/launcher.h"

#ifdef __APPLE__
#include <libproc.h>
#include <mach-o/dyld.h>
#else
#include <sys/auxv.h>
#endif

static char *folder_of(const char *path) {
  return text("%.*s", (int)(strrchr(path, '/') - path), path);
}

// The folder that really holds the file at `path`, or NULL.
static char *home_of(const char *path) {
  char resolved[PATH_MAX];
  return realpath(path, resolved) ? folder_of(resolved) : NULL;
}

const char *own_folder(void) {
  static const char *folder;
  if (folder) return folder;
#ifdef __APPLE__
  char path[PATH_MAX] = "";
  _NSGetExecutablePath(path, &(uint32_t){sizeof path});
#else
  const char *path = (const char *)getauxval(AT_EXECFN);
#endif
  if (!(folder = home_of(path))) die("find its own folder");
  return folder;
}

bool is_ours(const char *folder) {
  struct stat status;  // In a copy of our folder, the links may have become files.
  return !lstat(text("%s" NODE, folder), &status) || !lstat(text("%s" REAL, folder), &status);
}

static char *copy_of_path(void) {
  const char *path = getenv("PATH");
  return text("%s", path ? path : "/usr/bin:/bin");
}

void take_off_path(const char *folder) {
  const char *kept = NULL;
  for (char *rest = copy_of_path(), *entry; (entry = strsep(&rest, ":"));) {
    if (strcmp(entry, folder) != 0) kept = kept ? text("%s:%s", kept, entry) : entry;
  }
  if (kept && getenv("PATH")) setenv("PATH", kept, true);
}

const char *next_git(void) {
  // A git that comes before us may be a wrapper that has just called us, so it is the last resort.
  const char *earlier = NULL;
  bool is_past_us = false;
  for (char *rest = copy_of_path(), *entry; (entry = strsep(&rest, ":"));) {
    const char *git = text("%s/git", *entry ? entry : "."), *home;
    struct stat status;
    if (stat(git, &status) != 0 || !S_ISREG(status.st_mode) || access(git, X_OK) != 0) continue;
    if (!(home = home_of(git))) continue;
    is_past_us |= strcmp(home, own_folder()) == 0;
    if (is_ours(home)) {
      if (is_ours(entry)) take_off_path(entry);
      continue;
    }
    if (is_past_us) return git;
    if (!earlier) earlier = git;
  }
  return earlier;
}

// Reads the start of a file, and returns its length.
static size_t read_start(const char *path, char *into, size_t size) {
  const int fd = open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return 0;
  const ssize_t count = read(fd, into, size);
  close(fd);
  return count < 0 ? 0 : count;
}

#ifdef __APPLE__

static char *program_of(pid_t pid) {
  char path[PATH_MAX];
  return proc_pidpath(pid, path, sizeof path) > 0 ? text("%s", path) : NULL;
}

static pid_t parent_of(pid_t pid) {
  struct proc_bsdshortinfo info;
  return proc_pidinfo(pid, PROC_PIDT_SHORTBSDINFO, 0, &info, sizeof info) > 0 ? info.pbsi_ppid : 0;
}

#else

static char *program_of(pid_t pid) {
  char *path = link_target(text("/proc/%d/exe", pid));
  if (!path || *path != '/') return NULL;
  // Linux adds this to the name of a program that an upgrade has replaced.
  char *note = strstr(path, " (deleted)");
  if (note) *note = '\0';
  return path;
}

static pid_t parent_of(pid_t pid) {
  char line[128] = "";
  read_start(text("/proc/%d/stat", pid), line, sizeof line - 1);
  const char *after_name = strrchr(line, ')');
  return after_name && sscanf(after_name, ") %*c %d", &pid) == 1 ? pid : 0;
}

#endif

const char *calling_git(void) {
  const char *program;
  for (pid_t pid = getppid(); pid > 0 && (program = program_of(pid)); pid = parent_of(pid)) {
    // git-receive-pack and its kin may be hard links to git, or copies of it.
    if (strncmp(strrchr(program, '/'), "/git", 4) != 0) continue;
    const char *folder = folder_of(program), *git = text("%s/git", folder);
    if (is_same_program(program, git) && !is_ours(folder)) return git;
  }
  return NULL;
}

// Compares sizes and first pages, which hold the build id, as distributions install copies of git.
bool is_same_program(const char *first, const char *second) {
  struct stat one, other;
  if (stat(first, &one) != 0 || stat(second, &other) != 0) return false;
  if (one.st_dev == other.st_dev && one.st_ino == other.st_ino) return true;
  char starts[2][4096];
  const size_t length = one.st_size == other.st_size ? read_start(first, starts[0], 4096) : 0;
  return length > 0 && read_start(second, starts[1], 4096) == length &&
         memcmp(starts[0], starts[1], length) == 0;
}
