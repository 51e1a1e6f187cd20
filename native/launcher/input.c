// The pack on standard input. No byte that was read is ever lost, so git can always have them all.
#include "launcher/launcher.h"

#include <arpa/inet.h>
#include <sys/mman.h>

enum { SIGNATURE = 0x5041434b };  // "PACK"

struct input input = {.spool = -1, .file_start = -1};

bool make_buffer(void) {
  enum { HUGE_PAGE = 2 << 20, SMALL_PACK = 256 << 10, SIZE = MOST_BUFFERED + GULP + HUGE_PAGE };
  uint8_t *memory;
  if (posix_memalign((void **)&memory, HUGE_PAGE, SIZE) != 0) return false;
  // Huge pages save page faults. The buffer starts before them, so a small pack touches none.
  input.buffer = memory + HUGE_PAGE - SMALL_PACK;
#ifdef MADV_HUGEPAGE
  madvise(memory + HUGE_PAGE, SIZE - HUGE_PAGE, MADV_HUGEPAGE);
#endif
  return true;
}

bool read_more(size_t most, int patience) {
  struct pollfd ready = {STDIN_FILENO, POLLIN, 0};
  if (input.is_over || poll(&ready, 1, patience) <= 0) return false;
  const ssize_t count = read(STDIN_FILENO, input.buffer + input.buffered, most);
  input.is_over = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
  if (count > 0) input.buffered += count;
  return count > 0;
}

bool read_header(const char *header_flag) {
  struct stat status;
  const bool is_file = fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode);
  if (is_file) input.file_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
  uint32_t header[3] = {SIGNATURE};
  if (!header_flag) {
    while (!input.is_over && input.buffered < HEADER_BYTES)
      read_more(HEADER_BYTES - input.buffered, -1);
    if (input.is_over) return false;
    memcpy(header, input.buffer, HEADER_BYTES);
    for (int i = 0; i < 3; i++) header[i] = ntohl(header[i]);
  } else if (sscanf(header_flag, "%u,%u", &header[1], &header[2]) != 2) {
    return false;
  }
  if (header[0] != SIGNATURE || (header[1] != 2 && header[1] != 3)) return false;
  input.version = header[1], input.objects = header[2];
  if (is_file) input.file_start += input.buffered;
  input.buffered = 0;
  return true;
}

bool open_spool(const char *path) {
  const uint32_t header[] = {htonl(SIGNATURE), htonl(input.version), htonl(input.objects)};
  input.spool = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  input.spooled = HEADER_BYTES;
  return input.spool >= 0 && write_all(input.spool, header, HEADER_BYTES);
}

bool flush_to_spool(void) {
  if (!write_all(input.spool, input.buffer, input.buffered)) return false;
#ifdef SYNC_FILE_RANGE_WRITE
  // Start writeback of each full 4 MiB now, so that little is left when Node syncs the pack.
  const uint64_t stretch = 4 << 20, from = input.spooled / stretch * stretch;
  const uint64_t to = (input.spooled + input.buffered) / stretch * stretch;
  if (to > from) sync_file_range(input.spool, from, to - from, SYNC_FILE_RANGE_WRITE);
#endif
  input.spooled += input.buffered;
  input.buffered = 0;
  return true;
}

bool end_spool(uint64_t size) {
  if (size > input.spooled || input.spooled - size > GULP) return false;
  // In a file git allows nothing after the pack. From a pipe it passes on what it has read.
  struct stat status;
  const off_t file_end = input.file_start + size - HEADER_BYTES;
  if (input.file_start >= 0 && (fstat(STDIN_FILENO, &status) != 0 || status.st_size != file_end))
    return false;
  const uint64_t cut = size > HEADER_BYTES + LONGEST_ID ? size - LONGEST_ID : HEADER_BYTES;
  const ssize_t length = input.spooled - cut;
  if (pread(input.spool, input.buffer, length, cut) != length) return false;
  input.buffered = length;
  input.spooled = cut;
  return ftruncate(input.spool, size) == 0;
}

bool rewind_input(void) {
  if (input.file_start >= 0) return lseek(STDIN_FILENO, input.file_start, SEEK_SET) >= 0;
  if (input.spool < 0 && input.buffered == 0) return true;
  // A small pack that has all come is put in a new pipe at once, if there is room.
  int ends[2];
  if (input.spool >= 0 || !input.is_over || input.buffered > GULP || !open_pipe(ends)) return false;
#ifdef F_SETPIPE_SZ
  fcntl(ends[1], F_SETPIPE_SZ, (int)input.buffered);
#endif
  fcntl(ends[1], F_SETFL, O_NONBLOCK);
  const bool fits = write(ends[1], input.buffer, input.buffered) == (ssize_t)input.buffered;
  if (fits) dup2(ends[0], STDIN_FILENO);
  for (int i = 0; i < 2; i++) close(ends[i]);
  return fits;
}

// Writes all that was read to `to`, and then the rest of the input until git ends.
static void feed(int to) {
  static uint8_t piece[GULP];
  for (uint64_t at = HEADER_BYTES; at < input.spooled;) {
    const size_t wanted = input.spooled - at < GULP ? input.spooled - at : GULP;
    const ssize_t count = pread(input.spool, piece, wanted, at);
    if (count <= 0 || !write_all(to, piece, count)) return;
    at += count;
  }
  if (input.spool >= 0) close(input.spool);
  // git may stop reading at any point, and a sender may never close its end.
  while (write_all(to, input.buffer, input.buffered) && !input.is_over && !child_has_ended()) {
    input.buffered = 0;
    struct pollfd ready[] = {{STDIN_FILENO, POLLIN, 0}, {to, 0, 0}};
    if (poll(ready, 2, 50) > 0 && ready[1].revents) return;
    read_more(GULP, 0);
  }
}

int replay(const char *git, char **argv) {
  int ends[2];
  if (!open_pipe(ends)) die("make a pipe");
  start_git(git, argv, ends[0]);
  close(ends[0]);
  feed(ends[1]);
  close(ends[1]);
  return await_child();
}
