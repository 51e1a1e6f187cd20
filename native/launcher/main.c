// Chooses the git that runs a command, and whether that git sees our folder as its exec path.
//
// Only a command that can receive a pack sees it. Every other runs as it would without us, so that
// our folder's name reaches no cron job, container or Perl script by way of the launcher.
#include "launcher/launcher.h"

#include <sys/time.h>

#define VARIABLE "GIT_EXEC_PATH"

static bool is_among(const char *word, const char *list) {
  return !strchr(word, ' ') && strstr(list, text(" %s ", word));
}

static bool can_receive(const char *command) {
  return is_among(command,
                  " backfill bundle clone daemon fetch fetch-pack http-backend http-fetch"
                  " index-pack pull push receive-pack remote remote-http remote-https send-pack"
                  " shell submodule submodule--helper subtree ");
}

// The position of git's command among its arguments, or 0 if we cannot tell which it is.
static int find_command(int argc, char **argv) {
  for (int at = 1; at < argc; at++) {
    if (argv[at][0] != '-') return at;
    char *option = text("%s", argv[at]), *value = option;
    strsep(&value, "=");
    if (is_among(option,
                 " -C -c --attr-source --config-env --git-dir --namespace --shallow-file"
                 " --work-tree ")) {
      at += !value;
    } else if (strncmp(option, "--no", 4) != 0 && !strstr(option, "-pathspecs") &&
               !is_among(option, " -P -p --bare --paginate ")) {
      break;
    }
  }
  return 0;
}

// Has Node bring the shim or an exec folder up to date for `git`, if this user owns it.
static bool renew(const char *folder, const char *git) {
  struct stat status;
  if (stat(folder, &status) != 0 || status.st_uid != geteuid() || access(folder, W_OK) != 0)
    return false;
  int control, bell;
  if (start_node("renew", folder, (char *[]){(char *)git, NULL}, &control, &bell)) {
    poll(&(struct pollfd){control, POLLIN, 0}, 1, STALL_MILLISECONDS);
    end_node();
    close(control), close(bell);
  }
  obey_signal();
  return true;
}

// Gives an exec folder the commands that an upgrade of git has added. Returns false if it cannot.
static bool keep_current(const char *folder) {
  struct stat ours, real;
  if (stat(folder, &ours) != 0 || stat(text("%s" REAL, folder), &real) != 0) return false;
  if (real.st_mtime <= ours.st_mtime) return true;
  // The folder gets git's mtime even if Node fails, so that a broken Node is tried only once.
  const struct timeval times[] = {{real.st_mtime, 0}, {real.st_mtime, 0}};
  return renew(folder, text("%s" REAL "/git", folder)) && utimes(folder, times) == 0;
}

// The exec folder of a git, or NULL. The shim has a link to it, named by git's size and time.
static const char *folder_for(const char *git) {
  struct stat status;
  if (stat(git, &status) != 0) return NULL;
  const char *link = text("%s/.git-%lld-%lld", own_folder(), (long long)status.st_size,
                          (long long)status.st_mtime);
  // The link first points to /dev/null, and stays so if Node fails, so Node is tried only once.
  if (!link_target(link) && symlink("/dev/null", link) == 0) renew(own_folder(), git);
  const char *folder = link_target(link);
  return folder && access(text("%s/git", folder), X_OK) == 0 && keep_current(folder) ? folder
                                                                                     : NULL;
}

static const char *required(const char *git) {
  if (git) return git;
  fputs("sha1scope: there is no git on the PATH; install it\n", stderr);
  _exit(127);
}

// Leaves the environment as it would be without us.
static void step_aside(void) {
  const char *exec_path = getenv(VARIABLE);
  if (!exec_path || (*exec_path && !is_ours(exec_path))) return;
  if (*exec_path) take_off_path(exec_path);
  unsetenv(VARIABLE);
}

static _Noreturn void run_as_shim(const char *command, char **argv, int position) {
  const char *git = required(next_git());
  step_aside();
  const char *folder = can_receive(command) ? folder_for(git) : NULL, *chosen = getenv(VARIABLE);
  // An exec path that the user has chosen stands. In a hook or an alias, git has set its own.
  const char *real = folder ? link_target(text("%s" REAL, folder)) : NULL;
  if (!real || (chosen && strcmp(chosen, real) != 0)) become(git, argv);
  if (strcmp(command, "index-pack") == 0) index_pack(folder, git, argv, position);
  setenv(VARIABLE, folder, true);
  become(git, argv);
}

// Runs a git that is not this folder's own. It finds its own helper for "git-NAME" as "git NAME".
static _Noreturn void run_other_git(const char *git, const char *helper, char **argv) {
  step_aside();
  become(git, helper ? with_word(argv, 1, helper) : argv);
}

int main(int argc, char **argv) {
  if (argc < 1) return 128;
  // In an exec folder, each of git's helpers is a link to the launcher too.
  const char *slash = strrchr(argv[0], '/'), *name = slash ? slash + 1 : argv[0];
  name += *name == '-';  // a login shell
  const char *helper = strncmp(name, "git-", 4) == 0 ? name + 4 : NULL;
  const int position = helper ? 0 : find_command(argc, argv);
  const char *command = helper ? helper : position ? argv[position] : "";

  const char *folder = own_folder(), *link = text("%s" REAL, folder);
  if (!link_target(link)) run_as_shim(command, argv, position);

  // GIT_EXEC_PATH may be inherited by another git than this folder's, so look for the caller.
  const char *caller = getenv(VARIABLE) ? calling_git() : NULL, *git = text("%s/git", link);
  if (access(git, X_OK) != 0) {
    const char *successor = required(caller ? caller : next_git());
    renew(folder, successor);
    if (access(git, X_OK) != 0) run_other_git(successor, helper, argv);
  }
  if (caller && !is_same_program(caller, git)) run_other_git(caller, helper, argv);
  keep_current(folder);

  const char *real = link_target(link);
  const bool is_index_pack = !helper && strcmp(command, "index-pack") == 0;
  const bool sees_us = can_receive(command) && !is_index_pack;
  if (!sees_us) step_aside();
  setenv(VARIABLE, sees_us ? folder : real, false);
  git = text("%s/%s", real, helper ? name : "git");
  if (is_index_pack) index_pack(folder, git, argv, position);
  become(git, argv);
}
