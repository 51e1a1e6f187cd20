/** Parses the flags of `git index-pack`. An unknown flag leaves the pack to git. */

/** We do not accept this pack, and git is to judge it. The message is the reason, for the log. */
export class Doubt extends Error {}

export interface Flags {
  /** The version and the object count from the pack's header, which has been read already. */
  version: number;
  count: number;
  fixThin: boolean;
  promisor: boolean;
  /** Whether git would run its fsck checks on the objects. */
  checksSpelling: boolean;
  /** git would look for each object that one in the pack links to. */
  checksLinks: boolean;
  /** The exit code is to be 1 if a link leaves the pack. */
  reportsLinks: boolean;
  threads?: number;
  showsReceiving: boolean;
  showsResolving: boolean;
  title: string;
  /** The flags that bear on git's verdict on an object, or on the files that it leaves. */
  forRehearsal: string[];
}

const FOR_LAUNCHER = /^--(stdin|report-end-of-input|max-input-size=\d{1,15})$/;

const FOR_REHEARSAL =
  /^--((keep|promisor|strict|fsck-objects)(=|$)|(no-)?rev-index$|check-self-contained-and-connected$)/;

function take(flags: Flags, word: string): boolean {
  const [, name, value] = /^([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
  if (FOR_REHEARSAL.test(word)) {
    flags.forRehearsal.push(word);
    flags.promisor ||= name === '--promisor';
    flags.reportsLinks ||= name === '--check-self-contained-and-connected';
    flags.checksLinks ||= name === '--strict' || flags.reportsLinks;
    const isCheck = name === '--strict' || name === '--fsck-objects';
    flags.checksSpelling ||= isCheck;
    // A custom largePathname limit is left to git, as it may be lower than the length that the triage lets pass.
    return !(isCheck && /largepathname[=:][a-z]*:/i.test(value ?? ''));
  }
  const header = /^--pack_header=([23]),(\d{1,9})$/.exec(word);
  if (header) [flags.version, flags.count] = [Number(header[1]), Number(header[2])];
  else if (/^--threads=(0|[1-9]\d{0,2})$/.test(word)) flags.threads = Number(value);
  else if (word === '--fix-thin') flags.fixThin = true;
  else if (word === '-v') flags.showsReceiving = flags.showsResolving = true;
  else if (word === '--show-resolving-progress') flags.showsResolving = true;
  else return FOR_LAUNCHER.test(word);
  return true;
}

/** `words` follow "index-pack", and hold --stdin. */
export function parseFlags(words: readonly string[]): Flags {
  const rest = [...words];
  const titleAt = rest.slice(0, -1).indexOf('--progress-title');
  const flags: Flags = {
    version: 0,
    count: 0,
    fixThin: false,
    promisor: false,
    checksSpelling: false,
    checksLinks: false,
    reportsLinks: false,
    showsReceiving: false,
    showsResolving: false,
    title: titleAt < 0 ? 'Receiving objects' : rest.splice(titleAt, 2)[1]!,
    forRehearsal: [],
  };
  const unknown = rest.find((word) => !take(flags, word));
  if (unknown !== undefined) throw new Doubt(`the argument ${unknown} is for git`);
  if (flags.version === 0) throw new Doubt("the pack's header is not known");
  return flags;
}
