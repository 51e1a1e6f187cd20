/** Staging indexes that are damaged, or that name lost objects. */
import { join } from 'node:path';
import { writeFileSync } from '../../file-system.ts';
import { pathToBytes } from '../../paths.ts';
import { readBytes } from '../snapshot/files.ts';
import type { Worktree } from '../snapshot/worktrees.ts';
import { contentOf, makeFolder, temporaryFolder } from './disk.ts';
import { lacking, must } from './git.ts';
import { hold } from './hold.ts';
import type { Site, Task } from './site.ts';

const ENTRY = /^(.) (100644|100755|120000|160000|040000) (\w+) (\d)\t(.+)/;

export const indexOf = ({ folder }: Worktree): string => join(folder, 'index');

/** The index entries that git can read. A sparse index's folders are expanded, unless a tree in one is lost. */
async function listed(site: Site, worktree: Worktree): Promise<{ ok: boolean; lines: string[] }> {
  // Merely reading a sparse index makes git write trees, which a damaged one would leave malformed.
  const GIT_OBJECT_DIRECTORY = temporaryFolder(site.context.scratch);
  makeFolder(join(GIT_OBJECT_DIRECTORY, 'info'));
  writeFileSync(join(GIT_OBJECT_DIRECTORY, 'info', 'alternates'), pathToBytes(site.store));
  const git = site.gitIn(worktree, { GIT_OBJECT_DIRECTORY });
  const list = (...flags: string[]) =>
    git(['-c', 'core.quotePath=true', 'ls-files', '-st', ...flags]);
  const closed = await list('--sparse');
  const folders = closed.lines.filter((line) => line.startsWith('S 040000'));
  // A folder whose name is cut would be opened in the wrong place.
  if (folders.length === 0 || !folders.every((line) => /\/"?$/.test(line))) return closed;
  const opened = await list();
  for (const line of folders) {
    const { ok } = await git(['ls-tree', '-rd', line.split(' ')[2]!]);
    if (!ok) opened.lines.push(line);
  }
  return opened.ok ? opened : closed;
}

/**
 * Has git write a new staging index with each entry that it can still read, and with HEAD's for the
 * rest. A sound index loses an entry whose object is gone only under `--give-up`.
 */
export async function* newIndex(
  site: Site,
  worktree: Worktree,
  what: string,
): AsyncGenerator<Task> {
  const seen = contentOf(indexOf(worktree));
  const { ok, lines } = await listed(site, worktree);
  const entries = lines.map((line) => ENTRY.exec(line)).filter((entry) => !!entry);
  const absent = await lacking(
    site.objects,
    entries.flatMap(([, , mode, id]) => (mode === '160000' ? [] : id!)),
  );
  const isPartial =
    !worktree.staged &&
    (!ok || entries.length < lines.length || absent.some((id) => !site.nearest(id)));
  const run = async (): Promise<boolean> => {
    const top = temporaryFolder(site.home);
    const inTop = site.gitIn(worktree, { GIT_INDEX_FILE: join(top, 'index'), GIT_WORK_TREE: top });
    const git = (args: string[], input: string[]) =>
      inTop(['-C', top, '-c', 'index.sparse=false', '--literal-pathspecs', ...args], input);
    const reset = async (paths: string[]): Promise<boolean> =>
      paths.length === 0 || (await git(['reset', '-q', '--pathspec-from-file=-'], paths)).ok;
    const kept: string[] = [];
    const skipped: string[] = [];
    const lost: string[] = [];
    // The order is reversed because git keeps the later of two clashing paths, and damaged entries follow the sound ones.
    for (const [, tag, mode, spelt = '', stage, path = ''] of entries.toReversed()) {
      const id = absent.includes(spelt) ? site.nearest(spelt) : spelt;
      if (mode === '040000' || (!id && site.context.giveUp)) lost.push(path);
      else if (id || worktree.staged) kept.push(`${mode} ${id ?? spelt} ${stage}\t${path}`);
      if (tag === 'S' && id && mode !== '040000') skipped.push(path);
    }
    if (!(await reset(isPartial ? ['.'] : []))) return false;
    await must(git(['update-index', '--force-write-index', '--index-info'], kept));
    await must(git(['update-index', '--ignore-missing', '--skip-worktree', '--stdin'], skipped));
    if (!(await reset(lost))) return false;
    site.disk.replace(indexOf(worktree), seen, readBytes(join(top, 'index'))!);
    return true;
  };
  yield* hold(site, site.named.concat(entries.map(([, , , id]) => id!)));
  yield {
    message: `${what} ${indexOf(worktree)}${isPartial ? ', partly from HEAD, so see what is still staged' : ''}`,
    run,
  };
}

export async function* mendIndexes(site: Site): AsyncGenerator<Task> {
  const misspelt = site.missing.flatMap(({ need, root }) =>
    root?.source === 'staging-index' && site.meantBy(need.oid) ? root : [],
  );
  const files = [...site.of('staging-index'), ...misspelt].map(({ file }) => file);
  for (const worktree of site.worktrees)
    if (files.includes(indexOf(worktree))) yield* newIndex(site, worktree, 'rebuild');
}
