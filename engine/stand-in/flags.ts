/** Parses the flags of `git index-pack`. An unknown flag leaves the pack to git. */
import { Doubt } from './launcher.ts';

/** The flags that bear on git's verdict on an object, or on the files that it leaves. */
const FOR_REHEARSAL =
  /^--((keep|promisor|strict|fsck-objects)(=|$)|(no-)?rev-index$|check-self-contained-and-connected$)/;
const FOR_LAUNCHER = /^--(stdin|report-end-of-input|max-input-size=\d{1,15})$/;
const FOR_US =
  /^(-v|--(fix-thin|show-resolving-progress|pack_header=[23],\d{1,9}|threads=(0|[1-9]\d{0,2})))$/;

/** A custom largePathname limit is left to git, as it may be lower than the length that the triage lets pass. */
const PATH_LIMIT = /^--(strict|fsck-objects)=.*largepathname[=:][a-z]*:/is;

const isKnown = (word: string): boolean =>
  [FOR_REHEARSAL, FOR_LAUNCHER, FOR_US].some((kind) => kind.test(word)) && !PATH_LIMIT.test(word);

/** `words` are the arguments after "index-pack". The launcher has seen --stdin among them. */
export function parseFlags(words: readonly string[]) {
  const rest = [...words];
  const titleAt = rest.slice(0, -1).indexOf('--progress-title');
  const title = titleAt < 0 ? 'Receiving objects' : rest.splice(titleAt, 2)[1]!;
  const unknown = rest.find((word) => !isKnown(word));
  if (unknown !== undefined) throw new Doubt(`the argument ${unknown} is for git`);

  const given = new Map(rest.map((word) => word.split('=')).map(([name, value]) => [name, value]));
  const has = (...names: string[]): boolean => names.some((name) => given.has(name));
  const [version, count = 0] = given.get('--pack_header')?.split(',').map(Number) ?? [];
  if (!version) throw new Doubt("the pack's header is not known");
  const promisor = has('--promisor');
  // With this flag, the exit code is 1 if a link leaves the pack.
  const reportsLinks = has('--check-self-contained-and-connected');
  const checksLinks = has('--strict') || reportsLinks;
  const checksSpelling = has('--strict', '--fsck-objects');
  // Each of these makes git look inside commits, trees and tags.
  const parses = checksLinks || checksSpelling || promisor;
  const fixThin = has('--fix-thin');
  return {
    forReader: { version, count, fixThin, promisor, parses, checksLinks, checksSpelling },
    forRehearsal: rest.filter((word) => FOR_REHEARSAL.test(word)),
    reportsLinks,
    threads: has('--threads') ? Number(given.get('--threads')) : undefined,
    /** The titles of the two progress lines, where they are shown. */
    receiving: has('-v') ? title : undefined,
    resolving: has('-v', '--show-resolving-progress') ? 'Resolving deltas' : undefined,
  };
}

export type Flags = ReturnType<typeof parseFlags>;
