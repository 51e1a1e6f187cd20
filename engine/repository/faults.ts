/** What verifying can find, as typed values. `report/` puts them into words, and `repair/` mends them. */
import type { Finding, Need } from '../../native/git.ts';
import { describeError } from '../errors.ts';
import type { Companion } from './formats/derived.ts';
import { type Flaw, Malformed } from './formats/flaw.ts';
import type { RefSource, Root } from './formats/ref.ts';

/** The kinds of file that git derives from a store's objects, and can make again. */
export type Derived =
  `commit-graph${'' | '-chain'}` | `multi-pack-${'index' | 'chain' | 'bitmap'}` | Companion;

/** What a walk from the roots of one repository or bundle has found out about one object. */
export interface Use {
  readonly need: Need;
  /** The ref, reflog entry or staged file that leads to the object, if one does. */
  readonly root: Root | undefined;
  /** The git folder or the bundle, and its own store. */
  readonly holder: string;
  readonly store: string;
  /** The walk met something that it could not read, so an object with no root may yet be needed. */
  readonly isBlocked: boolean;
}

/** What each type of fault says, beside the file that holds it. */
interface Details {
  /** `reason` is the system's message. It is shown, and never parsed. */
  unreadable: { reason: string };
  stopped: { reason: string };
  cancelled: unknown;

  // The file is a place that was named or searched, and where no repository could be opened.
  'not-located': { reason: string };
  'no-repository': unknown;
  'empty-repository': unknown;
  'broken-link': unknown;
  'search-cancelled': unknown;

  'objects-folder': unknown;
  'refs-folder': unknown;
  'lost-alternate': { store: string };
  /** The store is there, but its line has a carriage return or a byte-order mark. */
  'misspelt-alternate': { store: string };
  config: { flaw: Flaw };
  /** The repository has SHA-256 objects or reftables, and its config does not say so. */
  'unstated-format': { exists: boolean; sha256: boolean; reftable: boolean };
  /** The file HEAD is lost or damaged. With reftables it holds no ref, and only marks the folder as git's. */
  'head-file': { ref: string; exists: boolean; holdsRef: boolean };
  'head-unlisted': { ref: string; source: RefSource };
  commondir: { exists: boolean };
  ref: { ref: string; source: RefSource; flaw: Flaw };
  'packed-refs': { flaw: Flaw; offset: number };
  reftable: { flaw: Flaw };
  'reftable-list': { flaw: Flaw };
  shallow: unknown;
  'staging-index': { flaw: Flaw };
  derived: { part: Derived; store: string; flaw: Flaw };
  bundle: { flaw: Flaw; offset: number };
  /** The bundle builds on this many commits that it does not hold. */
  'incremental-bundle': { count: number; offset: 0 };

  // The file is where the reflog is stored, and `id` is the one that it ends with.
  /** The branch that a worktree's HEAD names is gone, and its reflog remains. */
  'lost-branch': { ref: string; id: string | undefined; holder: string };
  /** Another ref is gone, or a ref's id `now` is behind its reflog. This is a notice, since go-git leaves both states. */
  'stray-reflog': { ref: string; id: string | undefined; now: string | undefined };
  /** The repository stores commits, and has no ref or reflog at all. */
  unreferenced: unknown;

  /** What the reader found in a loose object, or in a `pack` of a `store` or in its index. */
  stored: { finding: Finding; store: string; pack?: string | undefined; use?: Use };
  /** An object is missing, mistyped, mispeeled or cannot be parsed, as `need.reason` says. */
  link: Use & { lookalike: string | undefined };
  /** This many needed objects may be in what could not be read. `uses` has the first thousand. */
  unfound: { count: number; uses: Use[] };
}

export type FaultType = keyof Details;

/** A fault. `hides` names a store whose objects cannot all be known because of it. */
export type Fault<Type extends FaultType = FaultType> = {
  [Each in Type]: { type: Each; file: string; hides?: string | undefined } & Details[Each];
}[Type];

/** The fault for an unexpected exception, such as a thread that could not be started for want of memory. */
export function stoppedAt(file: string, error: unknown): Fault {
  return { type: 'stopped', file, reason: describeError(error), hides: file };
}

/** Whether a fault is damage to the bytes of an object, a pack or its index. */
export const isDamage = (fault: Fault): fault is Fault<'stored'> =>
  fault.type === 'stored' && fault.finding.kind === 'corrupt';

/** A fault's identity across snapshots and forks. A missing object's is its id, since each fork gives its own path. */
export function keyOf(fault: Fault): string {
  if (fault.type !== 'link') {
    return JSON.stringify(fault, (key, value: unknown) =>
      ['use', 'uses', 'hides'].includes(key) ? undefined : value,
    );
  }
  const { reason, oid, lostCopy } = fault.need;
  return reason === 'missing' && !lostCopy ? oid : `${reason} ${oid} ${fault.file}`;
}

/** A fact that is reported as a notice, and is not damage. */
export type Observation =
  | { type: 'partial-clone' | 'shallow-clone' | 'filtered-bundle' }
  | { type: 'deep-alternates' | 'unindexed' | 'partial-pack'; file: string }
  | { type: 'lock' | 'lfs' | 'no-refs'; file: string }
  | { type: 'reflog-lines'; file: string; count: number }
  | { type: 'gitmodules'; file: string; flaw: Flaw };

/** A fault of a malformed file without its `flaw`, which the parser's exception supplies. */
type Flawed =
  | { type: 'config' | 'reftable' | 'reftable-list' | 'staging-index'; file: string }
  | Omit<Fault<'derived'>, 'flaw'>;

/** The faults and observations that one step of a verification has collected. */
export class Notes {
  readonly faults: Fault[] = [];
  readonly observations: Observation[] = [];

  /** Notes an exception as an "unreadable" fault, since the file may well be sound. */
  unreadable(file: string, error: unknown, hides?: string): undefined {
    this.faults.push({ type: 'unreadable', file, reason: describeError(error), hides });
  }

  /** Notes a parser's `Malformed` as the given fault, and any other exception as `unreadable` does. */
  failed(fault: Flawed, error: unknown): undefined {
    if (!(error instanceof Malformed)) return this.unreadable(fault.file, error);
    this.faults.push({ ...fault, file: error.file ?? fault.file, flaw: error.flaw });
  }

  reading<Result>(file: string, read: () => Result, hides?: string): Result | undefined {
    try {
      return read();
    } catch (error) {
      return this.unreadable(file, error, hides);
    }
  }

  parsing<Result>(fault: Flawed, parse: () => Result): Result | undefined {
    try {
      return parse();
    } catch (error) {
      return this.failed(fault, error);
    }
  }
}
