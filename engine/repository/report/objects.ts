/** The words for a fault of one object: what is wrong, what needs the object, and what to do. */
import { join } from 'node:path';
import { quoted } from '../../shell-words.ts';
import type { Fault, Use } from '../faults.ts';
import { loosePath } from '../snapshot/listing.ts';
import { BY_REPAIR } from './causes.ts';
import type { Problem } from './shape.ts';

const reindexing = (pack: string): string =>
  `re-index the pack with "git index-pack ${quoted(pack)}"`;

const isInBundle = ({ holder, store }: Use): boolean => holder === store;

function fetching(use: Use): string {
  if (isInBundle(use)) return 'make the bundle again, from a repository that has the object';
  const pack = quoted(join(use.store, 'pack', 'pack'));
  // Windows' `echo` would add a CR, which git takes for part of the id.
  return `fetch the object from a clone that has it: there, run "git rev-parse ID | git pack-objects --revs ${pack}"`;
}

function whoNeeds({ need: { commit, path: below }, root }: Use): Partial<Problem> {
  const path = [root?.path, below].filter(Boolean).join('/');
  return {
    ...(root?.name && { ref: root.name }),
    ...(commit && { commit }),
    ...(path && { path }),
  };
}

function remedyForMissing(fault: Fault<'link'>): string {
  const { invisibleCopy, lostCopy, oid } = fault.need;
  const loose = loosePath(fault.store, oid);
  if (invisibleCopy?.endsWith('.pack'))
    return `a pack that has no index holds the object: ${reindexing(invisibleCopy)}`;
  if (invisibleCopy)
    return `git cannot see the object's file, whose name has capitals: rename it to ${loose}`;
  if (fault.lookalike) return `${fault.lookalike} may be the object: rename it to ${loose}`;
  return lostCopy ? BY_REPAIR : fetching(fault);
}

export function problemOfLink(fault: Fault<'link'>): Problem {
  const { reason, oid, type, wantedAs = 'object', lostCopy } = fault.need;
  const problem = { kind: 'corrupt', file: fault.file, oid, ...whoNeeds(fault) } as const;
  if (reason === 'mistyped')
    return { ...problem, message: `the object is a ${type}, where a ${wantedAs} is needed` };
  if (reason === 'unparsed')
    return { ...problem, message: `git cannot read the links of this ${type}` };
  if (reason === 'mispeeled') {
    const message = 'the ref is stored with a peeled id that its tag does not lead to';
    return { ...problem, message, remedy: BY_REPAIR };
  }
  const message = `the ${wantedAs} is ${lostCopy ? 'in a pack that git will not open' : 'missing'}`;
  return { ...problem, message, remedy: remedyForMissing(fault) };
}

/** The remedy for a damaged object or index. `damaged` has the corrupt files, so a pack outside it needs only an index. */
function remedyForDamage(fault: Fault<'stored'>, damaged: ReadonlySet<string>): string | undefined {
  const { file, pack, store, use } = fault;
  if (pack !== undefined && !damaged.has(pack)) return reindexing(pack);
  if (pack !== undefined && pack !== store) return BY_REPAIR;
  if (!use || isInBundle(use)) return use && fetching(use);
  const { copy, tip } = use.need;
  const discard = 'delete the damaged file';
  if (copy !== undefined && copy !== file) return `another copy is sound, in ${copy}: ${discard}`;
  return tip === undefined && !use.isBlocked
    ? `no ref needs the object: ${discard}`
    : `${fetching(use)}; then ${discard}`;
}

/** The advice for a limit that was reached. The reader gives the option, such as `maxDeltaSize` for `--max-delta-size`. */
function raising(limit: string): string {
  const flag = `--${limit.replaceAll(/[A-Z]/g, '-$&').toLowerCase()}`;
  return limit === 'memory' ? `a larger ${flag} avoids this` : `raise it with ${flag}`;
}

export function problemOfStored(fault: Fault<'stored'>, damaged: ReadonlySet<string>): Problem {
  const { finding, use } = fault;
  const { kind, message, limit } = finding;
  const remedy = kind === 'corrupt' && remedyForDamage(fault, damaged);
  return {
    ...finding,
    kind: kind === 'vanished' ? 'unchecked' : kind,
    message: limit ? `${message}; ${raising(limit)}` : message,
    ...(use && whoNeeds(use)),
    ...(remedy && { remedy }),
  };
}
