/** The repair of all that a repository has beside its objects. */
import { basename, dirname, join, relative, sep } from 'node:path';
import type { Need } from '../../../native/git.ts';
import { readFormat } from '../config/format.ts';
import { guessFormat } from '../config/guess.ts';
import { orElse, readText, statIfThere } from '../files.ts';
import type { Holder } from '../inventory.ts';
import { misnamed, rootOf } from '../needs.ts';
import type { Problem } from '../problem.ts';
import { salvageRefs } from '../refs/salvage.ts';
import { counted } from '../summary.ts';
import type { Place } from './place.ts';

const isInReftable = (file: string): boolean => basename(dirname(file)) === 'reftable';
const isStorage = (file: string): boolean => isInReftable(file) || basename(file) === 'packed-refs';

/** The git folder that a ref belongs to, and its name there. */
function splitName({ home }: Place, ref: string): [folder: string, name: string] {
  const [, worktree = '', name = ref] = /^(worktrees\/[^/]+)\/(.*)/s.exec(ref) ?? [];
  return [join(home, worktree), name];
}

function planConfig(place: Place, file: string): void {
  const { home } = place;
  if (file !== join(home, 'config')) {
    return place.add(
      'open',
      'mend_config',
      file.endsWith(`${sep}config.worktree`) ? dirname(file) : home,
      file,
    );
  }
  const { objects, reftable } = guessFormat(home);
  const hasWorkTree = basename(home) === '.git' || statIfThere(join(home, 'index'));
  const extensions = [
    ...(objects === 'sha256' ? ['extensions.objectFormat', objects] : []),
    ...(reftable ? ['extensions.refStorage', 'reftable'] : []),
  ];
  const version = ['core.repositoryFormatVersion', extensions.length > 0 ? '1' : '0'];
  place.add('open', 'mend_config', home, file, version, 'core.bare', `${!hasWorkTree}`, extensions);
}

/** For `packed-refs` or a stack of reftables: starts afresh, with each ref that can still be read. */
function planStorage(place: Place, file: string): void {
  const reftable = isInReftable(file);
  const storage = reftable ? dirname(dirname(file)) : dirname(file);
  const { format } = readFormat(place.home);
  if (!format) return;
  const folder = join(place.home, relative(format.refsFolder, storage));
  const salvaged = salvageRefs(place.home, format);
  const own = <Ref extends { name: string }>(all: Ref[]): Ref[] =>
    all.flatMap((ref) => {
      const [at, name] = splitName(place, ref.name);
      return at === folder ? { ...ref, name } : [];
    });
  const [refs, reflogTips] = [own(salvaged.refs), own(salvaged.reflogTips)];
  // With reftables go their reflogs, and so all stashes but the last.
  if (reftable && folder === place.home && salvaged.stashes.length > 0) {
    place.add('refs', 'restore_stashes', salvaged.stashes.toReversed());
  }
  place.add('open', reftable ? 'empty_reftables' : 'aside', reftable ? storage : file);
  const lines = [...refs, ...reflogTips].flatMap((ref) =>
    ref.id && ref.name.startsWith('refs/') ? `${ref.id} ${ref.name}` : [],
  );
  place.add('refs', 'restore_refs', folder, lines);
  if (reftable) {
    const head = [...refs, ...reflogTips].find(({ name }) => name === 'HEAD');
    place.add('refs', 'mend_head', folder, head?.id ?? []);
    for (const ref of refs)
      if (ref.target) place.add('refs', 'point', folder, ref.name, ref.target);
  }
  place.add('settle', 'keep_dangling');
}

function planLooseRef(place: Place, file: string, ref: string): void {
  const [folder, name] = splitName(place, ref);
  if (name === 'HEAD') {
    place.add('open', 'open_head', folder);
    if (!statIfThere(join(folder, 'reftable'))) place.add('refs', 'mend_head', folder);
  } else {
    place.add('open', 'aside', file);
    place.add('refs', 'mend_ref', folder, name);
  }
  place.add('settle', 'keep_dangling');
}

/** False if a script can do nothing about it. */
function planProblem(place: Place, { cause, file, ref }: Problem): boolean | void {
  if (cause === undefined || cause === 'derived') return false;
  if (isStorage(file)) return planStorage(place, file);
  switch (cause) {
    case 'config':
      return planConfig(place, file);
    case 'objects-folder':
    case 'refs-folder':
      return place.add('open', 'mkdir', '-p', file);
    case 'alternates': {
      const lines =
        readText(file)
          ?.replace(/^\ufeff/, '')
          .split(/\r?\n/) ?? [];
      return place.add('open', 'rewrite', file, lines.filter(Boolean));
    }
    case 'worktree':
      return basename(file) === 'commondir' && place.add('open', 'rewrite', file, '../..');
    case 'shallow':
      return place.add('open', 'mend_shallow');
    case 'staging-index':
      for (const each of [file, join(dirname(file), 'index')]) place.add('open', 'aside', each);
      return place.add('settle', 'new_index', dirname(file));
    default:
      return ref !== undefined && planLooseRef(place, file, ref);
  }
}

/** Where a root's own id is at fault, the damage may be in that id and not in the objects. */
function planRoot(place: Place, need: Need, holder: Holder): void {
  const root = rootOf(need, holder);
  if (root && need.reason === 'mispeeled') {
    place.blame(root.file, 'is damaged');
    return planStorage(place, root.file);
  }
  if (root?.id !== need.oid || root.source === 'staging-index' || need.lostCopy) return;
  const isRef = root.source === 'ref';
  const [folder, name] = splitName(place, root.name);
  if (need.reason === 'mistyped' && isRef && !isStorage(root.file)) {
    place.blame(root.file, 'names an object of the wrong type');
    return planLooseRef(place, root.file, root.name);
  }
  if (need.reason !== 'missing' || need.invisibleCopy) return;
  if (!isInReftable(root.file)) place.add('refs', 'mend_id', root.file, root.id);
  else if (isRef) place.add('refs', 'mend_target', folder, name, root.id);
  if (isRef && !isStorage(root.file)) place.add('refs', 'by_reflog', folder, name, root.id);
}

export function planHolder(
  place: Place,
  holder: Holder,
  problems: readonly Problem[],
  needs: readonly Need[],
  litter: readonly string[],
): void {
  // A file with many faults is repaired once.
  for (const problem of new Map(
    problems.filter(({ cause }) => cause).map((each) => [each.file, each]),
  ).values()) {
    if (orElse(false, () => planProblem(place, problem)) === false) continue;
    place.blame(
      problem.file,
      orElse(undefined, () => statIfThere(problem.file)) ? 'is damaged' : 'is gone',
    );
  }
  const mispeeled = needs.find(({ reason }) => reason === 'mispeeled');
  for (const need of needs) {
    if (need.reason !== 'mispeeled' || need === mispeeled) planRoot(place, need, holder);
  }
  const missing = needs.filter(({ reason }) => reason === 'missing');
  for (const need of missing) {
    const names = misnamed(need, holder, litter);
    if (names) place.add('objects', 'rename', names);
  }
  if (missing.length === 0) return;
  place.repair.consequences.add(`${holder.path} lacks ${counted(missing.length, 'needed object')}`);
}
