/** A fault as a report tells it. */
import type { Fault } from '../faults.ts';

/** The part of a repository, other than its objects, that a problem lies in. */
export type Cause =
  | 'alternates'
  | 'config'
  | 'derived'
  | 'head'
  | 'objects-folder'
  | 'packed-refs'
  | 'ref'
  | 'refs-folder'
  | 'reftable'
  | 'shallow'
  | 'staging-index'
  | 'worktree';

export interface Problem {
  /** `unchecked` is for what could not be read, and so may well be sound. */
  readonly kind: 'collision' | 'corrupt' | 'unchecked';
  readonly message: string;
  readonly file: string;
  readonly offset?: number;
  readonly oid?: string;
  /** A ref that needs the object, the commit in which it does, and the path that it has there. */
  readonly ref?: string;
  readonly commit?: string;
  readonly path?: string;
  /** The option, such as `maxDeltaSize`, that was too low for this to be checked. */
  readonly limit?: string;
  readonly cause?: Cause;
  /** For a derived file: git's arguments that make it again, once it is moved aside. */
  readonly rebuild?: readonly string[];
  /** What to do about it. Problems with the same cure have the same text. */
  readonly remedy?: string;
}

const GRAVEST_FIRST: readonly Problem['kind'][] = ['collision', 'corrupt', 'unchecked'];

export type Worded = readonly [fault: Fault, problem: Problem];

/** Of one kind, damaged files come before their consequences, which are the objects that refs lack. */
export function inOrder([faultA, a]: Worded, [faultB, b]: Worded): number {
  const follows = ({ type }: Fault): number => Number(type === 'link' || type === 'unfound');
  return (
    GRAVEST_FIRST.indexOf(a.kind) - GRAVEST_FIRST.indexOf(b.kind) ||
    follows(faultA) - follows(faultB) ||
    Number(a.file > b.file) - Number(a.file < b.file) ||
    (a.offset ?? -1) - (b.offset ?? -1)
  );
}
