// The launcher: a small program that is the `git` of the shim and of each exec folder.
//
// git starts it for each of its own commands, so it decides without Node which git is to run. Only
// for a pack that is worth it does it start Node, and it keeps the pack's bytes itself, so that the
// real git can still have them whatever becomes of Node. Start reading at main.c. Not for Windows.
#pragma once

#define _GNU_SOURCE
#define _DARWIN_C_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// The links beside the launcher, which engine/stand-in/folder.ts makes. The shim has no REAL.
#define REAL "/.real"        // git's own exec path
#define NODE "/.node"        // Node
#define PROGRAM "/.program"  // our command line

// The first argument of `sha1scope stand-in`. engine/stand-in/launcher.ts has the other end.
#define PROTOCOL "protocol-2"

// Node counts as stalled once it has been silent for this long.
enum { STALL_MILLISECONDS = 5000 };

// process.c

// Like sprintf, into memory that is never freed.
__attribute__((format(printf, 1, 2))) char *text(const char *format, ...);
// Ends with git's exit code for a fatal error. The message names errno.
_Noreturn void die(const char *action);
// A copy of a list that ends in NULL, with one more word at `position`.
char **with_word(char **words, int position, const char *word);
// Like readlink(), but gives a string or NULL.
char *link_target(const char *path);
int64_t milliseconds(void);
// Makes a pipe whose ends no program inherits.
bool open_pipe(int ends[2]);
// Waits for room, even on a descriptor that another process has made non-blocking.
bool write_all(int fd, const void *bytes, size_t size);
// Replaces this process. argv[0] becomes `program`.
_Noreturn void become(const char *program, char **argv);

// Each of these starts the launcher's one child. From then on, a signal that would end the launcher
// ends the child, and the launcher follows in obey_signal().
void start_git(const char *git, char **argv, int from);
// Runs `sha1scope stand-in PROTOCOL task folder words...`, or returns false. Node talks on
// `control`, and a write to `bell` tells it that the spool has grown.
bool start_node(const char *task, const char *folder, char **words, int *control, int *bell);
bool child_has_ended(void);
// Returns the child's status, as waitpid() gives it.
int await_child(void);
// Kills Node and all that it started.
void end_node(void);
void obey_signal(void);

// gits.c

// The folder that holds this program, with no links in its path.
const char *own_folder(void);
// Whether a folder is the shim or an exec folder, of this release or another.
bool is_ours(const char *folder);
void take_off_path(const char *folder);
// The git that would run without us, or NULL. Our folders that come before it leave the PATH.
const char *next_git(void);
// The nearest git among this process's ancestors, or NULL.
const char *calling_git(void);
bool is_same_program(const char *first, const char *second);

// index-pack.c

// Does `git index-pack`, by Node or by `git`. argv[position] is "index-pack".
_Noreturn void index_pack(const char *folder, const char *git, char **argv, int position);

// input.c

// A GULP is the most that one read() takes. The buffer holds MOST_BUFFERED bytes and one GULP.
enum { HEADER_BYTES = 12, LONGEST_ID = 32, MOST_BUFFERED = 32 << 20, GULP = 1 << 20 };

// The pack on standard input. git gets the header through --pack_header. The other bytes read so
// far are in the spool, after its header, and then in the buffer.
extern struct input {
  uint32_t version, objects;  // 0 until the header is known
  int spool;                  // the temporary pack that Node reads, or -1
  uint64_t spooled;           // its size
  uint8_t *buffer;
  size_t buffered;
  off_t file_start;  // where git is to start if the input is a file, and otherwise -1
  bool is_over;
} input;

bool make_buffer(void);
// Adds what one read() gives to the buffer, waiting at most `patience` milliseconds. Returns
// whether it got any bytes.
bool read_more(size_t most, int patience);
// `header_flag` is the value of --pack_header, or NULL. Returns false if the input is no pack,
// and then leaves what it has read in the buffer.
bool read_header(const char *header_flag);
bool open_spool(const char *path);
// Moves the buffer to the end of the spool.
bool flush_to_spool(void);
// Cuts the spool off at `size`, where the pack ends. Its checksum and whatever followed it go back
// to the buffer, since Node overwrites the checksum of a thin pack.
bool end_spool(uint64_t size);
// Makes standard input give all that was read again, unless that would take a process to feed it.
bool rewind_input(void);
// Runs git, feeds it the whole input, and returns its status from waitpid().
int replay(const char *git, char **argv);

// work.c

// Reads ahead until it can tell whether Node would index this pack sooner than git.
bool is_worth_node(void);
