/** Puts what a walk from the roots has found into words: what needs each object, and what to do. */
import { join } from 'node:path';
import type { Need } from '../../native/git.ts';
import type { Holder } from './inventory.ts';
import type { Problem } from './problem.ts';
import type { Root } from './refs/roots.ts';
import { quoted } from '../shell-words.ts';
import { loosePath } from './store.ts';

export const BY_SCRIPT = 'run the repair script, which "verify --repair-script FILE" writes';

export const reindexing = (pack: string): string =>
  `re-index the pack with "git index-pack ${quoted(pack)}"`;

function fetching({ stores: [store = ''], isBundle }: Holder): string {
  if (isBundle) return 'make the bundle again, from a repository that has the object';
  const pack = quoted(join(store, 'pack', 'pack'));
  // Windows' `echo` would add a CR, which git takes for part of the id.
  return `fetch the object from a clone that has it: there, run "git rev-parse ID | git pack-objects --revs ${pack}"`;
}

export const rootOf = ({ tip }: Need, { history }: Holder): Root | undefined =>
  history?.roots[tip ?? -1];

function whoNeeds(need: Need, holder: Holder): Partial<Problem> {
  const root = rootOf(need, holder);
  const { commit } = need;
  const path = [root?.path, need.path].filter(Boolean).join('/');
  return {
    ...(root?.name && { ref: root.name }),
    ...(commit && { commit }),
    ...(path && { path }),
  };
}

/** A file that may be a missing loose object under another name, and the name that git looks for. */
export function misnamed(
  { oid, invisibleCopy }: Need,
  { stores: [store = ''] }: Holder,
  litter: readonly string[],
): [from: string, to: string] | undefined {
  const loose = loosePath(store, oid);
  // Litter such as "NAME (1)", or else a name with capitals.
  const from = invisibleCopy ?? litter.find((file) => file.startsWith(loose));
  return from === undefined || from.endsWith('.pack') ? undefined : [from, loose];
}

function remedyForMissing(need: Need, holder: Holder, litter: readonly string[]): string {
  const { invisibleCopy, lostCopy } = need;
  if (invisibleCopy?.endsWith('.pack')) {
    return `a pack that has no index holds the object: ${reindexing(invisibleCopy)}`;
  }
  const [from, to] = misnamed(need, holder, litter) ?? [];
  if (invisibleCopy) {
    return `git cannot see the object's file, whose name has capitals: rename it to ${to}`;
  }
  if (from) return `${from} may be the object: rename it to ${to}`;
  return lostCopy ? BY_SCRIPT : fetching(holder);
}

export function problemOf(need: Need, holder: Holder, litter: readonly string[]): Problem {
  const { reason, oid, type, wantedAs = 'object', lostCopy } = need;
  const root = rootOf(need, holder);
  const file = root?.id === oid ? root.file : holder.path;
  const problem = { kind: 'corrupt', file, oid, ...whoNeeds(need, holder) } as const;
  if (reason === 'mistyped') {
    return { ...problem, message: `the object is a ${type}, where a ${wantedAs} is needed` };
  }
  if (reason === 'unparsed') {
    return { ...problem, message: `git cannot read the links of this ${type}` };
  }
  if (reason === 'mispeeled') {
    const message = 'the ref is stored with a peeled id that its tag does not lead to';
    return { ...problem, file: root?.file ?? file, message, remedy: BY_SCRIPT };
  }
  const message = `the ${wantedAs} is ${lostCopy ? 'in a pack that git will not open' : 'missing'}`;
  return { ...problem, message, remedy: remedyForMissing(need, holder, litter) };
}

/**
 * A problem with a stored object, once it is known whether a root needs it and a copy is sound.
 * If the walk was `blocked`, what it did not reach may be needed all the same.
 */
export function explained(problem: Problem, need: Need, holder: Holder, blocked: boolean): Problem {
  const named = { ...problem, ...whoNeeds(need, holder) };
  if (problem.kind !== 'corrupt' || problem.remedy) return named;
  if (holder.isBundle) return { ...named, remedy: fetching(holder) };
  const discard = 'delete the damaged file';
  if (need.copy !== undefined && need.copy !== problem.file) {
    return { ...named, remedy: `another copy is sound, in ${need.copy}: ${discard}` };
  }
  if (need.tip === undefined && !blocked) {
    return { ...named, remedy: `no ref needs the object: ${discard}` };
  }
  return { ...named, remedy: `${fetching(holder)}; then ${discard}` };
}
