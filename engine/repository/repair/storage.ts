/** The files that hold many refs, and ids that are misspelt in any file. */
import { dirname, join } from 'node:path';
import { pathToLatin1 } from '../../paths.ts';
import { ID_BYTES, isId, isNullId } from '../formats/bytes.ts';
import { findRef, isRefName } from '../formats/ref.ts';
import { type Git, must } from './git.ts';
import { notingLoss } from './names.ts';
import { bring, hold } from './objects.ts';
import { mendStack, restack } from './reftable.ts';
import type { Site, Task } from './site.ts';

/** A ref or a reflog may name no object because the id itself is damaged. */
export function* mendIds(site: Site): Generator<Task> {
  for (const { need, root } of site.missing) {
    if (root?.id !== need.oid || root.source === 'staging-index') continue;
    const { id, file, source } = root;
    const theirs = site.witnesses.flatMap(({ own }) => [...own.values()]);
    const right = site.meantBy(
      id,
      source === 'reflog' ? [...theirs, '0'.repeat(id.length)] : theirs,
    );
    if (!right || right === id) continue;
    if (!site.stored.has(right) && !isNullId(right)) {
      yield {
        message: `copy ${right}, which ${file} misspells, from the clones`,
        run: () => bring(site, [right]),
      };
      continue;
    }
    const message = `correct ${id} to ${right} in ${file}`;
    if (source === 'reftable') {
      const [worktree, name] = site.placeOf(root.name);
      const edit = async (git: Git): Promise<void> => {
        await must(git(['update-ref', '--no-deref', name, right, id]));
        // The new reflog entries would keep the misspelt id. A ref without a reflog has none to delete.
        const isCurrent = findRef(worktree.refs, 'HEAD')?.target === name;
        for (const logged of isCurrent ? [name, 'HEAD'] : [name])
          await git(['reflog', 'delete', `${logged}@{0}`]);
      };
      yield { message, run: () => restack(site, worktree, edit) };
    } else if (!site.format.reftable) {
      yield* site.rewriting(file, message, (text) => text.replaceAll(RegExp(id, 'gi'), right));
    }
  }
}

/** Rewrites `packed-refs` with the lines that can be read or mended. Peeled ids are dropped, since git can do without. */
async function* mendPacked(site: Site, file: string): AsyncGenerator<Task> {
  const refs = new Map<string, string>();
  const line = RegExp(
    `([^\\n]{${2 * ID_BYTES[site.format.objects]}})[^](refs/[^ \\r\\n]+)\\r?\\n`,
    'g',
  );
  let isCut = false;
  const tasks = site.rewriting(file, `keep the sound lines of ${file}`, (text) => {
    const rest = text.replaceAll(line, (all, spelt: string, name: string) => {
      const id =
        isId(spelt, site.format.objects) && !isNullId(spelt)
          ? spelt.toLowerCase()
          : site.nearest(spelt);
      if (!id || !isRefName(name)) return all;
      refs.set(name, id);
      return '';
    });
    // A ref may have been lost if the unparsed rest looks like part of a ref's line.
    isCut = /refs\/|\0|^[\da-f]{8}|^[#^\da-f].*$(?!\n)/m.test(rest);
    const names = [...refs.keys()].sort((a, b) => (pathToLatin1(a) < pathToLatin1(b) ? -1 : 1));
    return `# pack-refs with: sorted \n${names.map((name) => `${refs.get(name)} ${name}\n`).join('')}`;
  });
  if (isCut) yield* notingLoss(site);
  if (isCut) yield* hold(site, site.named.concat([...refs.values()]));
  yield* tasks;
}

export async function* mendStorage(site: Site): AsyncGenerator<Task> {
  const files = [
    ...site.of('packed-refs', 'reftable', 'reftable-list', 'head-unlisted'),
    ...site
      .of('ref')
      .filter(
        ({ source, flaw }) => source !== 'ref' && !/inside|replace|lost-target/.test(flaw[0]),
      ),
    ...site.of('link').flatMap(({ need, root }) => (need.reason === 'mispeeled' && root) || []),
  ].map(({ file }) => file);
  for (const worktree of site.worktrees) {
    const packed = join(worktree.refsFolder, 'packed-refs');
    if (files.includes(packed)) yield* mendPacked(site, packed);
    if (files.some((file) => dirname(file) === join(worktree.refsFolder, 'reftable')))
      yield* mendStack(site, worktree);
  }
}
