/**
 * The `git` in our folder. git starts it for each of its own commands, so it is plain shell, and all
 * but a large pack on a stream reaches the real git without Node.
 */
import { word } from '../shell-words.ts';

/** The link in our folder that leads to the real exec path. All other links go through it. */
export const REAL = '.real';

/** Set while a `git` is asked for its exec path. One that leads back to us then gives no answer. */
export const ASKING = 'SHA1SCOPE_GIT_ASKING';

/** git indexes about this many objects in the time that it takes to start us. */
const DEFAULT_MIN_OBJECTS = 5000;

/**
 * What the stand-in tells the script on its standard output. If it says none of these, it is broken
 * and has read nothing. Its descriptors for git's own output and errors are the next two.
 */
export const SAYS = { declined: 'declined', reading: 'reading', status: 'status' } as const;
export const DESCRIPTORS = { input: 0, output: 3, errors: 4 } as const;

/** The variables have a prefix, since one that is in the environment would reach git changed. */
export const gitScript = (folder: string, node: string, program: string): string =>
  String.raw`#!/bin/sh
# Made by "sha1scope git", which also renews it. It runs the real git, except on a large pack.
s1_folder=${word(folder)}
s1_git=$s1_folder/${REAL}/git
if [ ! -x "$s1_git" ]; then
  # git has moved. Follow the first one on the PATH.
  [ -z "$${ASKING}" ] || exit 127
  s1_found=$(
    unset GIT_EXEC_PATH; export ${ASKING}=1; set -f; IFS=:
    for s1_each in $PATH; do "$s1_each/git" --exec-path 2>/dev/null && break; done
  )
  if [ ! -x "$s1_found/git" ] || [ -h "$s1_found/${REAL}" ]; then
    echo 'sha1scope: there is no git on the PATH; install it, or unset GIT_EXEC_PATH' >&2
    exit 127
  fi
  ln -sfn "$s1_found" "$s1_folder/${REAL}" 2>/dev/null || GIT_EXEC_PATH=$s1_found exec "$s1_found/git" "$@"
  ln -s "$s1_folder/${REAL}"/* "$s1_folder" 2>/dev/null
elif [ "$s1_folder/${REAL}" -nt "$s1_folder" ] && [ -w "$s1_folder" ]; then
  # git was upgraded in place, and may have new commands.
  ln -s "$s1_folder/${REAL}"/* "$s1_folder" 2>/dev/null
  touch "$s1_folder" 2>/dev/null
fi
case " $* " in *" index-pack "*) ;; *) exec "$s1_git" "$@" ;; esac

s1_command= s1_before=0 s1_is_value= s1_stream= s1_header= s1_count=
for s1_word do
  if [ -n "$s1_is_value" ]; then
    s1_is_value=
  elif [ -z "$s1_command" ]; then
    case $s1_word in
      -C | -c | --git-dir | --work-tree | --namespace | --shallow-file) s1_is_value=1 ;;
      --git-dir=* | --work-tree=* | --namespace=* | --bare | --no-*) ;;
      index-pack) s1_command=1 ;;
      *) exec "$s1_git" "$@" ;;
    esac
  else
    case $s1_word in
      -o | --progress-title) s1_is_value=1 ;;
      --stdin) s1_stream=1 ;;
      --pack_header=*) s1_header=${'${s1_word#*=}'} ;;
      -h | --help*) exec "$s1_git" "$@" ;;
    esac
  fi
  [ -n "$s1_command" ] || s1_before=$((s1_before + 1))
done
[ -n "$s1_command" ] || exec "$s1_git" "$@"

s1_log() {
  [ -z "$SHA1SCOPE_GIT_LOG" ] ||
    printf '{"by":"git",%s"reason":"%s"}\n' "${'${s1_count:+\\"objects\\":$s1_count,}'}" "$1" 2>/dev/null >>"$SHA1SCOPE_GIT_LOG"
}
s1_parse() {
  [ "$#: $1 $2 $3 $4" = '12: 120 101 103 113' ] && shift 4 &&
    s1_header=$((0$1 << 24 | 0$2 << 16 | 0$3 << 8 | 0$4)),$((0$5 << 24 | 0$6 << 16 | 0$7 << 8 | 0$8))
}

if [ -n "$s1_stream" ] && [ -z "$s1_header" ] && [ ! -t 0 ] && command -v od >/dev/null; then
  # The count is in the first 12 bytes. git takes them as a flag once they are read.
  s1_bytes=$(dd bs=1 count=12 2>/dev/null | od -An -v -to1)
  [ -n "$s1_bytes" ] || { s1_log 'the input is empty, or dd failed'; exec "$s1_git" "$@"; }
  if ! s1_parse $s1_bytes; then
    s1_log 'the input is no pack'
    for s1_byte in $s1_bytes; do printf "\\$s1_byte"; done | "$s1_git" "$@"
    exit
  fi
  set -- "$@" "--pack_header=$s1_header"
fi
case $s1_stream,${'${s1_header#*,}'} in
  ,* | 1, | 1,0?* | 1,*[!0-9]*) s1_log 'the pack is not on a stream'; exec "$s1_git" "$@" ;;
esac
s1_count=${'${s1_header#*,}'}
case $SHA1SCOPE_GIT_MIN_OBJECTS in
  '' | *[!0-9]*) s1_least=${DEFAULT_MIN_OBJECTS} ;;
  *) s1_least=$SHA1SCOPE_GIT_MIN_OBJECTS ;;
esac
[ "$s1_count" -ge "$s1_least" ] 2>/dev/null || { s1_log 'the pack is small'; exec "$s1_git" "$@"; }

s1_node=${word(node)}
[ -x "$s1_node" ] || s1_node=node
{
  s1_said=$(NODE_OPTIONS= NODE_EXTRA_CA_CERTS= "$s1_node" ${word(program)} stand-in "$s1_git" "$s1_before" "$@")
} ${DESCRIPTORS.output}>&1 ${DESCRIPTORS.errors}>&2 2>/dev/null
case $s1_said in
  *'${SAYS.status} '*) exit "${'${s1_said##* }'}" ;;
  *${SAYS.reading}*) echo 'fatal: sha1scope was stopped while it read the pack' >&2; exit 128 ;;
  *${SAYS.declined}*) ;;
  *) s1_log 'sha1scope did not start' ;;
esac
exec "$s1_git" "$@"
`;
