// `git index-pack`: gives the pack to Node if that is safe and worth it, and otherwise to git.
//
// The launcher copies the input to a file, the spool, which Node reads as it grows. So if Node
// declines, stalls or dies at any moment, the launcher removes what Node made, and replays the
// input to the real git. engine/stand-in/launcher.ts lists what Node may say.
#include "launcher/launcher.h"

#include <ftw.h>
#include <sys/resource.h>
#ifdef __linux__
#include <sys/sysinfo.h>
#endif

#define REPORT_END "--report-end-of-input"

// index-pack's flags, of which the launcher needs a few. Node reads them all.
static char **flags;
static uint64_t most_bytes;  // of --max-input-size, or 0

static int64_t start;
// Why we do not accept the pack, as it stands in a JSON string.
static const char *reason;

// Appends a line to SHA1SCOPE_GIT_LOG. An error is ignored, since it must not fail a push.
static void write_log(const char *by, int status) {
  const char *path = getenv("SHA1SCOPE_GIT_LOG");
  const int fd = path ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
  if (fd < 0) return;
  const double seconds = (milliseconds() - start) / 1000.0;
  const char *line = text("{\"by\":\"%s\"%s%s%s}\n", by,
                          input.version ? text(",\"objects\":%u", input.objects) : "",
                          reason ? text(",\"reason\":\"%s\"", reason) : "",
                          status < 0 ? "" : text(",\"status\":%d,\"seconds\":%g", status, seconds));
  write_all(fd, line, strlen(line));
  close(fd);
}

static const char *after(const char *word, const char *prefix) {
  return strncmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

// The value of the last flag with this name, or NULL. A name that takes a value ends in "=".
static const char *flag(const char *name) {
  const char *value = NULL;
  for (char **word = flags; *word; word++) {
    const char *rest = after(*word, name);
    if (rest && (!*rest || strchr(name, '='))) value = rest;
  }
  return value;
}

static bool is_below(int resource, uint64_t least) {
  struct rlimit limit;
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur < least;
}

// How many processes and threads may already count against the user's limit.
static uint64_t running_tasks(void) {
#ifdef __linux__
  struct sysinfo system;
  if (sysinfo(&system) == 0) return system.procs;
#endif
  return 512;
}

// The reason to hand the input to git without reading any of it, or NULL if there is none.
static const char *find_obstacle(void) {
  const bool is_help = flag("-h") || flag("--help") || flag("--help-all");
  if (!flag("--stdin") || is_help || isatty(STDIN_FILENO)) return "the pack is not on a stream";
  for (int fd = 0; fd < 3; fd++) {
    if (fcntl(fd, F_GETFD) < 0) return "a standard stream is closed";
  }
  // Under a tight limit Node may stall, or use up what another git needs.
  const uint64_t address_space = UINT64_C(4) << 30;
  if (is_below(RLIMIT_NPROC, running_tasks() + 512) || is_below(RLIMIT_NOFILE, 128) ||
      is_below(RLIMIT_AS, address_space) || is_below(RLIMIT_DATA, address_space)) {
    return "a limit on processes, files or memory is too low for Node";
  }
  if (getenv("GIT_ALLOC_LIMIT") || getenv("GIT_MMAP_LIMIT")) return "git's own memory is limited";
  return make_buffer() ? NULL : "there is no memory";
}

// Each Node has a thread for every core, so only a few run at once. A slot is a byte of the
// launcher's own file, with a lock that every user can take, and that ends with the descriptor.
static bool take_slot(int fd) {
  enum { MOST_SLOTS = 4 };
  const long cores = sysconf(_SC_NPROCESSORS_ONLN);
  for (long slot = 0; slot < cores && slot < MOST_SLOTS; slot++) {
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = slot, .l_len = 1};
    struct flock rival = lock;
    rival.l_type = F_WRLCK;
    // On a file system without locks, slots cannot be counted, so Node always gets one.
    if (fcntl(fd, F_SETLK, &lock) != 0 || fcntl(fd, F_GETLK, &rival) != 0) return true;
    if (rival.l_type == F_UNLCK) return true;
    lock.l_type = F_UNLCK;
    fcntl(fd, F_SETLK, &lock);
  }
  return false;
}

// What Node has said so far.
static struct {
  int control, bell;
  const char *spool, *scratch, *keep;  // to remove
  bool is_copying;
  uint64_t pack_size;  // once it is known
  const char *report;  // the line for standard output, if Node accepts the pack
  int status;          // the exit code, once Node has accepted or refused it
} node = {.status = -1};

// The bell wakes Node when the spool has grown, and closes when it will grow no more.
static void stop_copying(void) {
  if (node.is_copying) close(node.bell);
  node.is_copying = false;
}

static void copy_to_spool(void) {
  if (!flush_to_spool()) reason = text("cannot write the pack: %s", strerror(errno));
  if (write(node.bell, "", 1) < 0) errno = 0;  // A full pipe wakes Node as well.
  if (input.is_over || (most_bytes && input.spooled > most_bytes)) stop_copying();
}

static void end_pack(uint64_t size) {
  stop_copying();
  if (most_bytes && size > most_bytes) {
    reason = "the pack is larger than --max-input-size";
  } else if (!end_spool(size)) {
    reason = "other bytes follow the pack";
  } else if (flag(REPORT_END)) {
    write_all(STDERR_FILENO, "", 1);
    // If git takes over, it must not report the end again, so it gets a harmless second --stdin.
    for (char **word = flags; *word; word++) {
      if (strcmp(*word, REPORT_END) == 0) *word = "--stdin";
    }
  }
  node.pack_size = size;
}

static void obey(const char *message) {
  const char *value;
  if ((value = after(message, "spool "))) {
    node.is_copying = open_spool(value);
    if (!node.is_copying) reason = text("cannot create the pack: %s", strerror(errno));
    if (input.spool >= 0) node.spool = text("%s", value);
  } else if ((value = after(message, "ended "))) {
    end_pack(strtoull(value, NULL, 10));
  } else if ((value = after(message, "scratch "))) {
    node.scratch = text("%s", value);
  } else if ((value = after(message, "keep "))) {
    node.keep = text("%s", value);
  } else if ((value = after(message, "accept "))) {
    node.status = *value - '0';
    node.report = text("%s", value + 2);
  } else if ((value = after(message, "refuse "))) {
    node.status = 3;
    reason = text("%s", value);
  } else if ((value = after(message, "decline "))) {
    reason = text("%s", value);
  }
  // Node waits for this after each message. After its last one it is killed instead.
  if (!reason && !node.report) write_all(node.control, "", 1);
}

// Serves Node until it has decided, died or stalled. A message ends with a zero byte.
static void serve_node(void) {
  char message[2 * PATH_MAX];
  size_t length = 0;
  for (int64_t heard = milliseconds(); !reason && !node.report;) {
    const int64_t left = heard + STALL_MILLISECONDS - milliseconds();
    struct pollfd ready[] = {{node.control, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
    if (poll(ready, 1 + node.is_copying, left > 0 ? (int)left : 0) < 0) continue;
    if (ready[0].revents) {
      const ssize_t count = read(node.control, message + length, sizeof message - length);
      if (count < 0 && errno == EINTR) continue;
      if (count <= 0) {
        reason = node.spool ? "sha1scope died" : "sha1scope did not start";
      } else if (message[(length += count) - 1] == '\0') {
        obey(message);
        length = 0;
        if (node.is_copying) copy_to_spool();
      }
      heard = milliseconds();
    } else if (left <= 0) {
      reason = "sha1scope stalled";
    } else if (ready[1].revents) {
      read_more(GULP, 0);
      copy_to_spool();
    }
  }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  remove(path);
  return 0;
}

static void run_node(const char *folder, const char *git, char **argv, int position) {
  char **words = with_word(with_word(argv + 1, 0, git), 1, text("%d", position - 1));
  if (!start_node("index-pack", folder, words, &node.control, &node.bell)) {
    reason = "sha1scope did not start";
    return;
  }
  serve_node();
  end_node();
  if (node.spool) unlink(node.spool);
  if (node.scratch) nftw(node.scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
  // If git takes over, it would treat Node's `.keep` as another process's, and never remove it.
  if (node.keep && !node.report) unlink(node.keep);
}

// Ends as Node decided. Like git, it passes on the bytes that it read past the pack.
static _Noreturn void conclude(void) {
  write_log("sha1scope", node.status);
  if (!node.report) {
    fprintf(stderr, "fatal: sha1scope refuses the pack: %s\n", reason);
  } else {
    if (!write_all(STDOUT_FILENO, node.report, strlen(node.report))) die("name the pack");
    const size_t inside = node.pack_size - input.spooled;
    write_all(STDOUT_FILENO, input.buffer + inside, input.buffered - inside);
  }
  _exit(node.status);
}

// Ends the process if Node accepts or refuses the pack. Otherwise it sets `reason`, and returns.
static void offer_to_node(const char *folder, const char *git, char **argv, int position) {
  // SHA1SCOPE_GIT_MIN_OBJECTS, if it is a number, overrides both the estimate and the slots.
  const char *least = getenv("SHA1SCOPE_GIT_MIN_OBJECTS");
  const bool is_told = least && *least && !least[strspn(least, "0123456789")];
  if (is_told ? input.objects < strtoull(least, NULL, 10) : !is_worth_node()) {
    reason = "the pack is small";
    return;
  }
  const int slots = open(text("%s/git", folder), O_RDONLY | O_CLOEXEC);
  if (is_told || take_slot(slots)) {
    run_node(folder, git, argv, position);
  } else {
    reason = "other packs keep every core busy";
  }
  close(slots);
  if (node.status >= 0) conclude();
  obey_signal();
}

void index_pack(const char *folder, const char *git, char **argv, int position) {
  start = milliseconds();
  flags = argv + position + 1;
  const char *header = flag("--pack_header="), *limit = flag("--max-input-size=");
  most_bytes = limit ? strtoull(limit, NULL, 10) : 0;
  reason = find_obstacle();
  if (!reason && !read_header(header)) reason = "the input is no pack";
  if (!reason) {
    const char *our_header = text("--pack_header=%u,%u", input.version, input.objects);
    if (!header) argv = with_word(argv, position + 1, our_header);
    flags = argv + position + 1;
    offer_to_node(folder, git, argv, position);
  }
  if (rewind_input()) {
    write_log("git", -1);
    become(git, argv);
  }
  const int status = replay(git, argv);
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  write_log("git", code);
  if (WIFEXITED(status)) _exit(code);
  signal(WTERMSIG(status), SIG_DFL);
  raise(WTERMSIG(status));
  _exit(code);
}
