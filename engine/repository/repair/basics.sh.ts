/** How every repair script starts, and the functions that the others are built on. */
import { sh } from '../../shell-words.ts';

export const OPENING = sh`#!/bin/sh
# Repairs what "sha1scope verify" found. Run it as the repository's owner, while nobody writes to it:
#
#     sh THIS-FILE CLONE...
#
# CLONE is a sound clone on this machine, and is only read. Nothing is deleted: each damaged file is
# moved to a folder beside "objects". It is safe to run again with another clone.
set -u
export LC_ALL=C GIT_NO_LAZY_FETCH=1
say() { printf '%s\n' "$*"; }
fail() { say "$*" >&2; exit 1; }
[ $# -gt 0 ] || fail "Give the path of a sound clone: sh $0 CLONE"
command -v git >/dev/null || fail 'This script needs git.'
unset $(git rev-parse --local-env-vars) GIT_QUARANTINE_PATH GIT_NAMESPACE
work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

# git, with no trust in files that may be damaged, and with no hook and no network.
git() {
  command git --no-replace-objects -c core.commitGraph=false -c core.multiPackIndex=false \
    -c core.hooksPath=/dev/null -c core.fsmonitor= -c protocol.allow=never "$@"
}

# For each hash, an empty repository that borrows the clones' objects, and a list of their refs.
for format in sha1 sha256; do
  git init -q --bare --template= --object-format=$format "$work/$format" || exit 1
  : >"$work/$format.refs"
done
n=0
for clone; do
  dir=$clone
  [ ! -e "$clone/.git" ] || dir=$clone/.git
  format=$(git --git-dir="$dir" rev-parse --show-object-format 2>/dev/null) ||
    fail "$clone is not a git repository; give the path of a sound clone."
  dir=$(git --git-dir="$dir" rev-parse --path-format=absolute --git-common-dir)
  n=$((n + 1))
  ln -s "$dir/objects" "$work/clone$n"
  say "../../clone$n" >>"$work/$format/objects/info/alternates"
  [ ! -f "$dir/shallow" ] || cat "$dir/shallow" >>"$work/$format/shallow"
  git --git-dir="$dir" for-each-ref --format='%(objectname) %(refname)' >>"$work/$format.refs"
  git --git-dir="$dir" symbolic-ref -q HEAD >>"$work/$format.heads"
done
`;

export const BASICS = sh`
# use FOLDER STORE HASH: what follows is about this git folder and this folder of objects.
use() {
  home=$1 store=$2 format=$3 clones=$work/$3/objects digits=40
  [ "$format" = sha1 ] || digits=64
  id_pattern="[0-9a-f]\{$digits\}"
}

here() { git --git-dir="$home" "$@"; }

# in_store STORE ARGUMENT...: git on a folder of objects alone.
in_store() (
  export GIT_OBJECT_DIRECTORY="$1"
  shift
  git --git-dir="$work/$format" "$@"
)

# held STORE: of the lines that start with an id, passes on those whose object is there.
held() { in_store "$1" cat-file --batch-check='%(objectname) %(rest)' 2>/dev/null | sed '/ missing$/d; s/ $//'; }

# lacked STORE: passes on the ids whose objects are not there.
lacked() { in_store "$1" cat-file --batch-check='%(objectname)' 2>/dev/null | sed -n 's/ missing$//p'; }

has() { [ -n "$(say "$1" | grep -x "$id_pattern" | held "$store")" ]; }

# keep FILE [mv]: puts a copy of a file, or the file itself, where $kept then says. Fails if an
# earlier run has done so.
keep() {
  kept=$home/$attic/\${1#"$home"/}
  [ ! -e "$kept" ] || return 1
  mkdir -p "\${kept%/*}" || fail "Cannot write to $home."
  [ -e "$1" ] || [ -h "$1" ] || return 0
  \${2:-cp -R} "$1" "$kept" || fail "Cannot put $1 aside."
}

# aside FILE: moves a file out of git's sight.
aside() {
  keep "$1" mv || return 1
  [ ! -e "$kept" ] || say "Moved $1 to $kept"
}

# remake ARGUMENT...: has git write a file that only makes it faster.
remake() {
  GIT_OBJECT_DIRECTORY=$store command git --git-dir="$home" "$@" >/dev/null 2>&1 ||
    say "git works without it, but this failed in $home: git $*"
}

# Ends in "verified", or makes this script fail.
check() {
  if command -v sha1scope >/dev/null; then
    sha1scope verify "$home"
  else
    say "sha1scope is not on the PATH, so git fsck checks $home."
    command git --git-dir="$home" fsck --no-dangling && say "git finds $home sound."
  fi || status=1
}
`;
