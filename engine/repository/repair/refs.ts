/** Damaged and lost refs, which are set from evidence alone. A ref that git can read is never touched. */
import { join } from 'node:path';
import { pathFromBytes, pathToBytes } from '../../paths.ts';
import { quoted } from '../../shell-words.ts';
import { isId, isNullId } from '../formats/bytes.ts';
import { findRef, isPerWorktree, parseLooseRef } from '../formats/ref.ts';
import { statIfThere } from '../snapshot/files.ts';
import { contentOf } from './disk.ts';
import { evidenceFor, isBranch, logOf } from './evidence.ts';
import { idsOf, lacking, updateRefs } from './git.ts';
import { hold, isNoted, notingLoss } from './hold.ts';
import { making } from './layout.ts';
import { type Claim, nameClaimer } from './names.ts';
import { bring } from './objects.ts';
import type { Site, Task } from './site.ts';

/**
 * How a ref is wrong. One that is `uncovered` is packed, and may have had a newer value in a `refs`
 * folder that is lost. One that is `dangling` points to a ref that does not exist.
 */
type Trouble = 'damaged' | 'mistyped' | 'lost' | 'uncovered' | 'misnamed' | 'dangling';

const lostFolderOf = (site: Site): string | undefined =>
  site.format.reftable ? undefined : site.of('refs-folder')[0]?.file;

/** The refs to mend. HEAD's branch follows the other lost ones, so that a killed repair never looks complete. */
function troublesOf(site: Site): Map<string, Trouble> {
  const troubles = new Map<string, Trouble>();
  const mistyped = site
    .of('link')
    .filter(({ need }) => need.reason === 'mistyped' && need.wantedAs === 'commit');
  const lostFolder = lostFolderOf(site);
  for (const { name, id } of [...site.main.refs].filter(isBranch)) {
    const others = lostFolder
      ? [logOf(site.main, name)?.last?.to, ...site.testimonies.map(({ refs }) => refs.get(name))]
      : [];
    if (others.some((other) => other && other !== id)) troubles.set(name, 'uncovered');
    if (mistyped.some(({ need }) => need.oid === id)) troubles.set(name, 'mistyped');
  }
  for (const { ref, id, now } of site.of('stray-reflog')) if (id && !now) troubles.set(ref, 'lost');
  for (const { ref } of site.of('lost-branch')) troubles.set(ref, 'lost');
  for (const { ref, source, flaw } of site.of('ref')) {
    if (flaw[0] === 'lost-target') troubles.set(ref, 'dangling');
    else if (source === 'ref' && !/inside|replace/.test(flaw[0]))
      troubles.set(ref, flaw[0] === 'ref-name' ? 'misnamed' : 'damaged');
  }
  for (const { ref } of site.format.reftable ? [] : site.of('head-file', 'head-unlisted'))
    troubles.set(ref, 'damaged');
  return troubles;
}

/** The tasks that mend one ref. It is read again here, and gets none if it is sound by now. */
async function tasksFor(site: Site, ref: string, trouble: Trouble, claim: Claim): Promise<Task[]> {
  const [worktree, name] = site.placeOf(ref);
  const file = join(worktree.refsFolder, name);
  const seen = contentOf(file);
  const now = findRef(worktree.refs, name);
  const text = pathFromBytes(seen ?? Buffer.alloc(0));
  const { id, target } = parseLooseRef(text, site.format.objects);
  const aside = [
    { message: `set aside ${file}, which git cannot use`, run: () => site.disk.setAside(file) },
  ];
  if (trouble === 'misnamed') return aside;
  if (id && !isNullId(id) && (trouble !== 'mistyped' || id !== now?.id)) return [];
  if (trouble === 'lost' && (now || !claim(name))) return [];
  // A dangling ref is kept while `--take-refs` may yet bring its target back.
  if (trouble === 'dangling') {
    if (isNoted(site.home) && !site.context.takeRefs) return [];
    if (now?.source !== 'reftable') return aside;
    const run = (): Promise<void> => {
      site.disk.keep(now.file);
      return updateRefs(site.gitIn(worktree), [`symref-delete ${name} ${now.target}`]);
    };
    return [{ message: `delete ${ref}, which pointed to the missing ${now.target}`, run }];
  }

  const { value, candidates } = await evidenceFor(site, worktree, name, id ? '' : text);
  const lineOf = (each: string): string =>
    isId(each, site.format.objects) ? each : `ref: ${each}`;
  if (value && !(trouble === 'uncovered' && value === now?.id)) {
    const ids = lineOf(value) === value ? [value] : [];
    const run = async (): Promise<unknown> => {
      const isAbsent = (await lacking(site.objects, ids)).length > 0 && !(await bring(site, ids));
      // A lost ref is not restored while its object is missing, unless `--give-up` is about to move it back.
      if (isAbsent && !seen && !site.context.giveUp) return false;
      if (site.format.reftable)
        return updateRefs(site.gitIn(worktree), [`create ${name} ${value}`]);
      return site.disk.replace(file, seen, pathToBytes(`${lineOf(value)}\n`));
    };
    return [{ message: `set ${ref} to ${value}`, run, id: ids[0] }];
  }
  if (name !== 'HEAD') {
    if (!seen) return [];
    // A symbolic ref only points elsewhere, and a per-worktree one only marks work in progress, so either is set aside.
    if (isPerWorktree(name) || target !== undefined || name.endsWith('/HEAD')) return aside;
  }
  const [first] = candidates;
  if (!first) return [{ message: `nothing shows what ${ref} was`, command: `rm ${quoted(file)}` }];
  const isForeign =
    name !== 'HEAD' && !site.context.takeRefs && candidates.some((each) => !site.stored.has(each));
  const command = isForeign
    ? site.again('--take-refs')
    : `echo ${quoted(lineOf(first))} > ${quoted(file)}`;
  return [{ message: `${ref} may have been ${candidates.join(' or ')}`, command }];
}

export async function* mendRefs(site: Site): AsyncGenerator<Task> {
  const troubles = troublesOf(site);
  const claim = nameClaimer(site.main.refs);
  const tasks: Task[] = [];
  for (const isSymbolic of [false, true]) {
    // A symbolic ref waits for the cycle after its target is set.
    if (!site.context.dryRun && tasks.some(({ id }) => id && site.stored.has(id))) break;
    for (const [ref, trouble] of troubles) {
      if (isSymbolic === (ref.endsWith('HEAD') || trouble === 'dangling'))
        tasks.push(...(await tasksFor(site, ref, trouble, claim)));
    }
  }
  const folder = lostFolderOf(site);
  const hasPacked =
    site.format.reftable || statIfThere(join(site.main.refsFolder, 'packed-refs'))?.size;
  if (folder || (site.of('lost-branch').length > 0 && !hasPacked)) yield* notingLoss(site);
  if (folder || tasks.length > 0) yield* hold(site, site.named.concat(idsOf(tasks)));
  yield* tasks;
  if (folder) yield making(folder);
}
