/** The repair script's functions for all else that git reads: config, refs, reflogs and the like. */
import { CHECKED_SETTING, SOUND_SETTING } from '../config/values.ts';
import { sh, word } from '../../shell-words.ts';

const SETTINGS = `
# has_wrong_value FILE: whether a config has a value that git dies of, if only in some commands.
has_wrong_value() {
  git config --file "$1" --list | grep -aEi ${word(CHECKED_SETTING)} |
    grep -aEiqv ${word(SOUND_SETTING)}
}
`;

export const REFS =
  SETTINGS +
  sh`
# mend_config FOLDER FILE [KEY VALUE]...: keeps each line with which git opens the repository, and sets these.
mend_config() {
  dir=$1 file=$2
  shift 2
  aside "$file" || return 0
  while [ $# -gt 0 ]; do
    printf '[%s]\n\t%s = %s\n' "\${1%.*}" "\${1#*.}" "$2"
    shift 2
  done >"$work/format"
  : >"$work/config"
  [ ! -f "$kept" ] || tr -d '\0' <"$kept" | while IFS= read -r line || [ -n "$line" ]; do
    say "$line" | cat "$work/config" - "$work/format" >"$file"
    if (export GIT_DIR="$dir" GIT_INDEX_FILE="$work/none" && git for-each-ref refs/none && git ls-files) >/dev/null 2>&1 &&
      ! has_wrong_value "$file"; then
      say "$line" >>"$work/config"
    else
      say "Left out of $file: $line"
      case $line in *\[* | *\]*) say '[damaged]' >>"$work/config" ;; esac
    fi
  done
  cat "$work/config" "$work/format" >"$file"
}

# rewrite FILE LINE...: for a small file whose right text is known.
rewrite() {
  file=$1
  shift
  aside "$file" || return 0
  printf '%s\n' "$@" >"$file"
}

# Drops the lines that hold no id. The clones then supply the history that those cut off.
mend_shallow() { ! aside "$home/shallow" || grep -ax "$id_pattern" "$kept" >"$home/shallow"; }

# empty_reftables FOLDER: moves a damaged stack of tables aside, and starts a new one.
empty_reftables() {
  aside "$1/reftable" || return 0
  mkdir "$1/reftable" && : >"$1/reftable/tables.list"
}

# nearest TEXT: the object whose id has the first or the second half of this damaged one, if any has.
nearest() {
  start=$(say "$1" | cut -c "1-$((digits / 2))") end=$(say "$1" | cut -c "$((digits / 2 + 1))-$digits")
  here cat-file --batch-all-objects --batch-check='%(objectname)' 2>/dev/null |
    awk -v half=$((digits / 2)) -v start="$start" -v end="$end" \
      'substr($0, 1, half) == start "" || substr($0, half + 1) == end "" { print; exit }'
}

# mend_id FILE ID: where an id names nothing because it is itself damaged, puts the right one.
mend_id() {
  ! has "$2" && right=$(nearest "$2") && [ -n "$right" ] || return 0
  keep "$1"
  sed "s/$2/$right/" "$1" >"$work/mended" && cat "$work/mended" >"$1"
  say "Corrected $2 to $right in $1"
}

# mend_target FOLDER NAME ID: the same for a ref in a reftable.
mend_target() {
  ! has "$3" && right=$(nearest "$3") && [ -n "$right" ] || return 0
  keep "$1/reftable"
  git --git-dir="$1" update-ref --no-deref "$2" "$right" && say "Corrected $2 to $right"
}

# The last id in a reflog.
logged() { tail -n 1 "$1" 2>/dev/null | cut -d' ' -f2; }

# mend_ref FOLDER NAME: a ref that holds no id gets the one nearest to its text, or else its reflog's
# last, the one that it had when it was packed, or a clone's.
mend_ref() {
  old=$home/$attic\${1#"$home"}/$2
  target=$(sed -n '1s/^ref: //p' "$old" 2>/dev/null)
  if git check-ref-format "$target"; then
    # The target may be what was lost.
    git --git-dir="$1" update-ref "$target" "$(logged "$1/logs/$target")" '' 2>/dev/null
    point "$1" "$2" "$target" && git --git-dir="$1" rev-parse -q --verify "$2" >/dev/null 2>&1 && return
    rm -f "$1/$2"
  fi
  git check-ref-format "$2" || set -- "$1" "refs/recovered/$(say "$2" | cksum | cut -d' ' -f1)"
  for id in "$(nearest "$(head -n 1 "$old" 2>/dev/null | tr -c '0-9a-f\n' x)")" "$(logged "$1/logs/$2")" \
    "$(git --git-dir="$1" rev-parse -q --verify "\${target:-$2}" 2>/dev/null)" \
    "$(name=$2 awk '$2 == ENVIRON["name"] { print $1; exit }' "$work/$format.refs")"; do
    has "$id" && git --git-dir="$1" update-ref --no-deref "$2" "$id" 2>/dev/null || continue
    say "Set $2 to $id"
    return
  done
  say "No clone could say what $2 was, so it is gone from $1"
}

# by_reflog FOLDER NAME ID: a ref that names nothing, and that its reflog contradicts, is damaged.
by_reflog() {
  ! has "$3" && has "$(logged "$1/logs/$2")" && grep -qs "$3" "$1/$2" && aside "$1/$2" && mend_ref "$1" "$2"
}

# restore_refs FOLDER 'ID NAME'...: makes each of these that is gone, and then each branch and tag of
# the clones whose object is here.
restore_refs() {
  dir=$1
  shift
  printf '%s\n' "$@" | cut -d' ' -f1 | grep -x "$id_pattern" | copy "$clones" "$store"
  printf '%s\n' "$@" | cut -d' ' -f1 | grep -x "$id_pattern" | lacked "$store" | sort -u |
    while read -r id; do say "s/^$id/$(nearest "$id")/"; done >"$work/corrections"
  git --git-dir="$dir" for-each-ref --format='there %(refname)' >"$work/there" 2>/dev/null
  { printf '%s\n' "$@" | sed -f "$work/corrections"; grep ' refs/heads/\| refs/tags/' "$work/$format.refs"; } |
    grep "^$id_pattern " | held "$store" | cat "$work/there" - |
    awk '!seen[$2]++ && $1 != "there" { print "create", $2, $1 }' >"$work/refs"
  # One ref that git refuses would fail them all.
  git --git-dir="$dir" update-ref --no-deref --stdin <"$work/refs" 2>/dev/null ||
    while IFS= read -r line; do say "$line" | git --git-dir="$dir" update-ref --no-deref --stdin; done <"$work/refs"
  say "Restored $(grep -c '' "$work/refs") refs in $dir"
}

# restore_stashes ID...: oldest first.
restore_stashes() {
  here rev-parse -q --verify refs/stash >/dev/null 2>&1 && return
  for id; do here update-ref --create-reflog -m 'Restored stash' refs/stash "$id"; done
}

# point FOLDER NAME TARGET: makes a symbolic ref.
point() { git --git-dir="$1" symbolic-ref "$2" "$3"; }

# open_head FOLDER: a HEAD with which git opens the repository.
open_head() { rewrite "$1/HEAD" 'ref: refs/heads/.invalid'; }

# mend_head FOLDER [ID]: the branch that was checked out last, or a clone's, if it is where the reflog
# of HEAD ends. Failing that, another branch that is there, or that commit.
mend_head() {
  last=\${2:-$(logged "$1/logs/HEAD")}
  has "$last" || last=
  [ -d "$1/reftable" ] || say 'ref: refs/heads/main' >"$1/HEAD"
  branch=$({
    sed -n 's|.*checkout: moving from .* to |refs/heads/|p' "$1/logs/HEAD" | tail -n 1
    say "refs/heads/\${1##*/}"
    [ "$1" != "$home" ] || { cat "$work/$format.heads"; here for-each-ref --format='%(refname)' refs/heads; }
  } 2>/dev/null | while IFS= read -r name; do
    id=$(here rev-parse -q --verify "$name") && [ "$id" = "\${last:-$id}" ] && say "$name" && break
  done)
  if [ -n "$last" ] && [ -z "$branch" ]; then
    git --git-dir="$1" update-ref --no-deref HEAD "$last"
  else
    point "$1" HEAD "\${branch:-refs/heads/main}"
  fi
  say "Set $1/HEAD to \${branch:-\${last:-refs/heads/main}}"
}

# new_index FOLDER: a staging index that equals HEAD, in place of one that was moved aside.
new_index() {
  [ ! -e "$1/index" ] || return 0
  git --git-dir="$1" read-tree HEAD 2>/dev/null
  say "Made $1/index from HEAD. The working files are as they were; stage your changes again."
}

# Gives a ref to each whole commit and tag that nothing leads to any more, so that git never prunes it.
keep_dangling() {
  here fsck --connectivity-only 2>/dev/null | sed -n 's/^dangling commit //p; s/^dangling tag //p' |
    while read -r id; do
      here rev-list --objects --quiet "$id" --not --all 2>/dev/null &&
        here update-ref "refs/recovered/$id" "$id" && say "Kept $id as refs/recovered/$id"
    done
}

# Says what is still missing. If no ref needs it, takes it out of the reflogs and staging indexes.
settle() {
  : >"$work/known"
  find_lost || return 0
  sed "s|^|No clone could supply |" "$work/lost"
  for dir in "$home" "$home"/worktrees/*; do
    [ ! -f "$dir/HEAD" ] || git --git-dir="$dir" rev-list --objects --quiet --missing=allow-promisor --all 2>/dev/null && continue
    say "Refs of $home need these. Run this again with another clone. To give the objects up instead,"
    say 'delete each ref that needs them with "git update-ref --no-deref -d REF", and run this again.'
    return
  done
  for dir in "$home" "$home"/worktrees/*; do
    { git --git-dir="$dir" ls-files -s; git --git-dir="$dir" ls-files --resolve-undo; } 2>/dev/null |
      grep -qF -f "$work/lost" && aside "$dir/index" && new_index "$dir"
  done
  find_lost || return 0
  for dir in "$home" "$home"/worktrees/*; do keep "$dir/logs"; keep "$dir/reftable"; done
  here reflog expire --stale-fix --expire=never --expire-unreachable=never --all 2>/dev/null
  say "Dropped the reflog entries and stashes that needed them. The old reflogs are in $home/$attic"
}
`;
