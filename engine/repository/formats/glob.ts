/** git's patterns for paths, as in gitignore(5). */

/** Splits a glob into parts. The group captures a "**" between slashes, which matches any number of folders. */
const GLOB_PART = /(?<=^|\/)(\*{2,}(?:\/|$))|\*+|\[[!^]?\]?[^\]]*\]|\\?./gs;

/** Matches without backtracking, by following every possible position at once, so that no pattern is slow. */
export function matchesGlob(glob: string, text: string): boolean {
  let ends = [0];
  for (const [part, anyFolders] of glob.matchAll(GLOB_PART)) {
    const next = new Set<number>();
    for (const from of ends) {
      if (!part.startsWith('*')) {
        if (from < text.length && matchesOne(part, text.charAt(from))) next.add(from + 1);
        continue;
      }
      for (let to = from; to <= text.length; to++) {
        if (!part.endsWith('/') || to === from || text[to - 1] === '/') next.add(to);
        if (text[to] === '/' && !anyFolders) break;
      }
    }
    ends = [...next];
  }
  return ends.includes(text.length);
}

function matchesOne(part: string, character: string): boolean {
  if (part === '?') return character !== '/';
  const [, not, members] = /^\[([!^]?)(.+)\]$/s.exec(part) ?? [];
  if (members === undefined) return part.at(-1) === character;
  const isMember = [...members.matchAll(/(.)(?:-(.))?/gs)].some(
    ([, first = '', last = first]) => first <= character && character <= last,
  );
  return character !== '/' && isMember === !not;
}
