// The launcher's child process, its signals, and the small things that the other files share.
#include "launcher/launcher.h"

#include <stdarg.h>
#include <sys/socket.h>
#include <time.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

char *text(const char *format, ...) {
  char *result;
  va_list values;
  va_start(values, format);
  if (vasprintf(&result, format, values) < 0) die("allocate memory");
  va_end(values);
  return result;
}

void die(const char *action) {
  fprintf(stderr, "fatal: sha1scope cannot %s: %s\n", action, strerror(errno));
  _exit(128);
}

char **with_word(char **words, int position, const char *word) {
  int count = 0;
  while (words[count]) count++;
  char **longer = calloc(count + 2, sizeof *words);
  if (!longer) die("allocate memory");
  for (int i = 0; i < count; i++) longer[i + (i >= position)] = words[i];
  longer[position] = (char *)word;
  return longer;
}

char *link_target(const char *path) {
  char target[PATH_MAX];
  const ssize_t length = readlink(path, target, sizeof target);
  return length < 0 ? NULL : text("%.*s", (int)length, target);
}

int64_t milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C(1000) + now.tv_nsec / 1000000;
}

bool open_pipe(int ends[2]) {
  if (pipe(ends) != 0) return false;
  for (int i = 0; i < 2; i++) fcntl(ends[i], F_SETFD, FD_CLOEXEC);
  return true;
}

bool write_all(int fd, const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = write(fd, (const char *)bytes + done, size - done);
    if (count >= 0) {
      done += count;
    } else if (errno == EAGAIN) {
      poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

void become(const char *program, char **argv) {
  argv[0] = (char *)program;
  execvp(program, argv);
  die(text("run %s", program));
}

static volatile sig_atomic_t child, child_is_node, caught;

// git gets the signal itself. Node has nothing to tidy up, because the launcher does that.
static void signal_child(int number) {
  if (!child) return;
  if (child_is_node) kill(-child, SIGKILL);
  kill(child, child_is_node ? SIGKILL : number);
}

static void on_ending_signal(int number) {
  const int error = errno;
  caught = number;
  signal_child(number);
  errno = error;
}

// Makes a failed write return an error, not kill. Unlike SIG_IGN, git does not inherit a handler.
static void on_failed_write(int number) { (void)number; }

static void catch_unless_ignored(int number, void (*handler)(int)) {
  struct sigaction action;
  if (sigaction(number, NULL, &action) != 0 || action.sa_handler == SIG_IGN) return;
  sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
}

static void handle_ending_signals(void (*handler)(int)) {
  static const int ending[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2};
  for (size_t i = 0; i < sizeof ending / sizeof *ending; i++)
    catch_unless_ignored(ending[i], handler);
}

// Like fork(), for the one child.
static pid_t start_child(bool is_node) {
  handle_ending_signals(on_ending_signal);
  catch_unless_ignored(SIGPIPE, on_failed_write);
  catch_unless_ignored(SIGXFSZ, on_failed_write);
  signal(SIGCHLD, SIG_DFL);
  child_is_node = is_node;
  const pid_t pid = fork();
#ifdef __linux__
  if (pid == 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  if (pid > 0) child = pid;
  if (caught) signal_child(caught);
  return pid;
}

void start_git(const char *git, char **argv, int from) {
  // A limit on processes may be reached for a moment, by a Node that is still going away.
  pid_t pid;
  for (const int64_t start = milliseconds(); (pid = start_child(false)) < 0; usleep(10000)) {
    obey_signal();
    if (milliseconds() - start > STALL_MILLISECONDS) die("start git");
  }
  if (pid > 0) return;
  obey_signal();
  dup2(from, STDIN_FILENO);
  become(git, argv);
}

bool start_node(const char *task, const char *folder, char **words, int *control, int *bell) {
  int sockets[2], ends[2];
  char *program = realpath(text("%s" PROGRAM, folder), NULL);
  if (!program || socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) || !open_pipe(ends)) return false;
  for (int i = 0; i < 2; i++) fcntl(sockets[i], F_SETFD, FD_CLOEXEC);
  fcntl(ends[1], F_SETFL, O_NONBLOCK);
  *control = sockets[0], *bell = ends[1];
  const pid_t pid = start_child(true);
  if (pid != 0) {
    close(sockets[1]);
    close(ends[0]);
    return pid > 0;
  }

  // In a session of its own, Node can be killed with its children, and no terminal signals it.
  setsid();
  // These become Node's descriptors 3, 4 and 5. They are copied first, as they may be among those.
  enum { FIRST = 3, COUNT = 3 };
  int given[COUNT] = {sockets[1], ends[0], STDERR_FILENO};
  for (int i = 0; i < COUNT; i++) given[i] = fcntl(given[i], F_DUPFD_CLOEXEC, FIRST + COUNT);
  for (int i = 0; i < COUNT; i++) dup2(given[i], FIRST + i);
  const int nothing = open("/dev/null", O_RDWR);
  for (int fd = 0; fd < FIRST; fd++) dup2(nothing, fd);

  // The user's options are for other programs. Node's idle threads count against a process limit.
  unsetenv("NODE_OPTIONS");
  unsetenv("NODE_EXTRA_CA_CERTS");
  setenv("UV_THREADPOOL_SIZE", "2", true);
  const char *start[] = {"node", "--v8-pool-size=1", program, "stand-in", PROTOCOL, task, folder};
  for (size_t i = 0; i < sizeof start / sizeof *start; i++) words = with_word(words, i, start[i]);
  execv(text("%s" NODE, folder), words);
  execvp("node", words);
  _exit(1);
}

bool child_has_ended(void) {
  siginfo_t info = {0};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

int await_child(void) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  child = 0;
  return status;
}

void end_node(void) {
  signal_child(SIGKILL);
  await_child();
}

void obey_signal(void) {
  handle_ending_signals(SIG_DFL);
  if (caught) raise(caught);
}
