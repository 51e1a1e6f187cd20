// The pack on standard input. No byte that was read is ever lost, so git can always have them all.
#include "launcher/launcher.h"

#include <sys/mman.h>

// Returns how many bytes came, which is 0 if the time ran out or the input is over.
static size_t read_input(struct input *input, uint8_t *into, size_t most, int patience) {
  if (input->is_over || poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, patience) <= 0) return 0;
  const ssize_t count = read(STDIN_FILENO, into, most);
  input->is_over = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
  return count < 0 ? 0 : count;
}

// Enlarges a pipe. Use it sparingly: past a per-user quota, Linux makes all new pipes tiny.
static void enlarge_pipe(int fd, size_t size) {
#ifdef F_SETPIPE_SZ
  fcntl(fd, F_SETPIPE_SZ, (int)size);
#else
  (void)fd, (void)size;
#endif
}

bool make_buffer(struct input *input) {
  enum { HUGE_PAGE = 2 << 20, SMALL_PACK = 256 << 10, SIZE = MOST_BUFFERED + GULP + HUGE_PAGE };
  uint8_t *memory;
  if (posix_memalign((void **)&memory, HUGE_PAGE, SIZE) != 0) return false;
  // Huge pages save page faults. The buffer starts before them, so a small pack touches none.
  input->buffer = memory + HUGE_PAGE - SMALL_PACK;
#ifdef MADV_HUGEPAGE
  madvise(memory + HUGE_PAGE, SIZE - HUGE_PAGE, MADV_HUGEPAGE);
#endif
  return true;
}

bool read_header(struct input *input, const char *header_flag) {
  struct stat status;
  const bool is_file = fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode);
  input->file_start = is_file ? lseek(STDIN_FILENO, 0, SEEK_CUR) : -1;
  uint8_t *header = input->header;
  if (header_flag) {
    unsigned numbers[2];
    if (sscanf(header_flag, "%u,%u", &numbers[0], &numbers[1]) != 2) return false;
    memcpy(header, "PACK", 4);
    for (int i = 0; i < 8; i++) header[4 + i] = numbers[i / 4] >> (24 - i % 4 * 8);
  } else {
    for (size_t *size = &input->buffered; *size < HEADER_BYTES;) {
      *size += read_input(input, input->buffer + *size, HEADER_BYTES - *size, -1);
      if (input->is_over) return false;
    }
    memcpy(header, input->buffer, HEADER_BYTES);
  }
  if (memcmp(header, "PACK\0\0\0", 7) != 0 || (header[7] != 2 && header[7] != 3)) return false;
  if (is_file) input->file_start += input->buffered;
  input->buffered = 0;
  return true;
}

uint32_t object_count(const struct input *input) {
  const uint8_t *count = input->header + 8;
  return (uint32_t)count[0] << 24 | count[1] << 16 | count[2] << 8 | count[3];
}

bool read_more(struct input *input, int patience) {
  const size_t count = read_input(input, input->buffer + input->buffered, GULP, patience);
  input->buffered += count;
  return count > 0;
}

bool open_spool(struct input *input, const char *path) {
  input->spool = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  input->spooled = HEADER_BYTES;
  enlarge_pipe(STDIN_FILENO, GULP);
  return input->spool >= 0 && write_all(input->spool, input->header, HEADER_BYTES);
}

bool flush_to_spool(struct input *input) {
  if (!write_all(input->spool, input->buffer, input->buffered)) return false;
#ifdef SYNC_FILE_RANGE_WRITE
  // Start writeback of each full 4 MiB now, so that little is left when Node syncs the pack.
  const uint64_t stretch = 4 << 20, from = input->spooled / stretch * stretch;
  const uint64_t to = (input->spooled + input->buffered) / stretch * stretch;
  if (to > from) sync_file_range(input->spool, from, to - from, SYNC_FILE_RANGE_WRITE);
#endif
  input->spooled += input->buffered;
  input->buffered = 0;
  return true;
}

bool end_spool(struct input *input, uint64_t size) {
  if (size > input->spooled || input->spooled - size > GULP) return false;
  // In a file git allows nothing after the pack. From a pipe it passes on what it has read.
  struct stat status;
  const uint64_t in_input = size - HEADER_BYTES;
  if (input->file_start >= 0 && (fstat(STDIN_FILENO, &status) != 0 ||
                                 (uint64_t)(status.st_size - input->file_start) != in_input)) {
    return false;
  }
  const uint64_t cut = size > HEADER_BYTES + LONGEST_ID ? size - LONGEST_ID : HEADER_BYTES;
  const ssize_t length = input->spooled - cut;
  if (pread(input->spool, input->buffer, length, cut) != length) return false;
  input->buffered = length;
  input->spooled = cut;
  return ftruncate(input->spool, size) == 0;
}

// Writes all that was read to `to`, and then the rest of the input until git ends.
static void feed(struct input *input, int to) {
  static uint8_t piece[GULP];
  for (uint64_t at = HEADER_BYTES; at < input->spooled;) {
    const size_t wanted = input->spooled - at < GULP ? input->spooled - at : GULP;
    const ssize_t count = pread(input->spool, piece, wanted, at);
    if (count <= 0 || !write_all(to, piece, count)) return;
    at += count;
  }
  if (input->spool >= 0) close(input->spool);
  // git may stop reading at any point, and a sender may never close its end.
  while (write_all(to, input->buffer, input->buffered) && !input->is_over && !child_has_ended()) {
    input->buffered = 0;
    struct pollfd ready[] = {{STDIN_FILENO, POLLIN, 0}, {to, 0, 0}};
    if (poll(ready, 2, 50) > 0 && ready[1].revents) return;
    read_more(input, 0);
  }
}

// Puts the whole input in the pipe at once, if it has all come and there is room.
static bool fill_pipe(struct input *input, int to) {
  if (!input->is_over || input->spool >= 0 || input->buffered > GULP) return false;
  enlarge_pipe(to, input->buffered);
  fcntl(to, F_SETFL, O_NONBLOCK);
  const ssize_t count = write(to, input->buffer, input->buffered);
  fcntl(to, F_SETFL, 0);
  if (count > 0) input->buffer += count, input->buffered -= count;
  return input->buffered == 0;
}

int replay(struct input *input, const char *git, char **argv, void (*before)(void)) {
  if (input->file_start >= 0) {
    lseek(STDIN_FILENO, input->file_start, SEEK_SET);
  } else if (input->spool >= 0 || input->buffered > 0) {
    int ends[2];
    if (!open_pipe(ends)) die("make a pipe");
    if (!fill_pipe(input, ends[1])) {
      // A limit on processes may be reached for a moment, by a Node that is still going away.
      for (const int64_t start = milliseconds(); !start_git(git, argv, ends[0]); usleep(10000)) {
        obey_signal();
        if (milliseconds() - start > STALL_MILLISECONDS) die("start git");
      }
      close(ends[0]);
      feed(input, ends[1]);
      close(ends[1]);
      return await_child();
    }
    dup2(ends[0], STDIN_FILENO);
  }
  before();
  become(git, argv);
}
