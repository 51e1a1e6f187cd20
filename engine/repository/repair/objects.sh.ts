/** The repair script's functions for objects. */
import { sh } from '../../shell-words.ts';

export const OBJECTS = sh`
# copy FROM TO [FLAG]: of the ids on standard input, packs those that FROM has and TO lacks into TO.
copy() {
  sort -u | held "$1" | lacked "$2" >"$work/copied"
  [ -s "$work/copied" ] &&
    in_store "$1" pack-objects -q --stdout --delta-base-offset <"$work/copied" |
    in_store "$2" index-pack --stdin \${3:-} >/dev/null
}

# sift FILE: rebuilds the listed objects of the damaged pack. git stops at the first that it cannot
# read, so a list that fails is halved.
sift() (
  in_store "$work/wreck" pack-objects -q --stdout --no-reuse-object --window=0 <"$1" >"$work/part" 2>/dev/null &&
    in_store "$work/sifted" index-pack --stdin <"$work/part" >/dev/null 2>&1 && exit
  half=$(($(wc -l <"$1") / 2))
  [ $half -gt 0 ] || exit
  head -n $half "$1" >"$1a"
  tail -n +$((half + 1)) "$1" >"$1b"
  sift "$1a"
  sift "$1b"
)

# salvage PACK INDEX: takes from a damaged pack the objects in $work/listed that the store lacks.
salvage() {
  lacked "$store" <"$work/listed" >"$work/ids"
  [ -s "$work/ids" ] && [ -f "$1" ] || return 0
  # git opens a pack only if its count and checksum are those of its index, so a copy is given those.
  fan_out=8
  [ "$(head -c 4 "$2" | tail -c 3)" = tOc ] || fan_out=0
  {
    printf 'PACK\0\0\0\2'
    head -c $((fan_out + 1024)) "$2" | tail -c 4
    tail -c +13 "$1"
    tail -c $digits "$2" | head -c $((digits / 2))
  } >"$work/wreck/pack/wreck.pack"
  cp "$2" "$work/wreck/pack/wreck.idx"
  # A delta whose base is damaged can be built on a sound copy of that base.
  ln -s "$store" "$work/wreck/store"
  say store >"$work/wreck/info/alternates"
  sift "$work/ids"
}

# replace_pack STEM [damaged]: puts a damaged or lost pack's objects back, from the clones or from what is
# left of it. "damaged" says that its index is too.
replace_pack() {
  for end in keep promisor bitmap rev mtimes idx pack; do aside "$1.$end"; done
  old=\${kept%.pack} flag=
  [ ! -e "$old.keep" ] || flag=--keep
  [ ! -e "$old.promisor" ] || flag="$flag --promisor"
  rm -rf "$work/wreck" "$work/sifted"
  mkdir -p "$work/wreck/pack" "$work/wreck/info" "$work/sifted/pack"
  cat "$old.idx" 2>/dev/null | in_store "$store" show-index --object-format=$format 2>/dev/null |
    cut -d' ' -f2 >"$work/listed"
  copy "$clones" "$store" "$flag" <"$work/listed"
  salvage "$old.pack" "$old.idx"
  if [ $# -gt 1 ]; then
    [ ! -f "$old.pack" ] || in_store "$work/sifted" unpack-objects -q -r <"$old.pack" >/dev/null 2>&1
    in_store "$work/sifted" cat-file --batch-all-objects --batch-check='%(objectname)' >>"$work/listed"
  fi
  copy "$work/sifted" "$store" "$flag" <"$work/listed" &&
    say "Salvaged $(grep -c '' "$work/copied") objects that only $1.pack had"
}

# index_again STEM: gives a sound pack a new index.
index_again() {
  aside "$1.idx"
  aside "$1.rev"
  [ -e "$1.idx" ] || in_store "$store" index-pack "$1.pack" >/dev/null 2>&1 || replace_pack "$1" damaged
}

# rename FROM TO: for a sound object under a name that git does not look for.
rename() { [ -e "$2" ] || { keep "$1" mv; cp "$kept" "$2"; }; }

# take ID...: copies these objects from the clones.
take() { printf '%s\n' "$@" | copy "$clones" "$store"; }

# Lists in $work/lost the objects that a ref, a reflog or a staging index needs and the store lacks.
find_lost() {
  for dir in "$home" "$home"/worktrees/*; do
    git --git-dir="$dir" fsck --connectivity-only --no-dangling 2>&1
  done | grep -v 'pack-\|graph-' | tr -cs 0-9a-f '\n' | cat - "$work/known" |
    grep -x "$id_pattern" | grep -vx '0*' | sort -u | lacked "$store" >"$work/lost"
  [ -s "$work/lost" ]
}

# fill [ID...]: copies from the clones all that is needed and missing, round after round, since a
# missing tree hides what lies under it.
fill() {
  printf '%s\n' "$@" >"$work/known"
  while find_lost; do
    held "$clones" <"$work/lost" |
      in_store "$clones" rev-list --objects --no-object-names --missing=allow-any --stdin |
      copy "$clones" "$store" || break
    say "Copied $(grep -c '' "$work/copied") objects from a clone to $store"
  done
}

# from_work_tree FOLDER: makes lost objects again from the files that are checked out.
from_work_tree() (
  [ -s "$work/lost" ] && cd "$1" 2>/dev/null || exit
  git ls-files -s | grep -F -f "$work/lost" | cut -f2- | while IFS= read -r path; do
    say "$path" | git hash-object -w --stdin-paths
  done
  git write-tree
) >/dev/null 2>&1
`;
