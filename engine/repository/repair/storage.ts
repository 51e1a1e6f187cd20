/** The files that hold many refs, and ids that are misspelt in any file. */
import { dirname, join } from 'node:path';
import { pathFromLatin1, pathToLatin1 } from '../../paths.ts';
import { ID_BYTES, isId, isNullId } from '../formats/bytes.ts';
import { isRefName, type Root } from '../formats/ref.ts';
import { idsInClones } from './evidence.ts';
import { hold, notingLoss } from './hold.ts';
import { bring } from './objects.ts';
import { mendStack } from './reftable.ts';
import type { Site, Task } from './site.ts';

/** The task that corrects an id, which follows the ids `before` it. A reftable holds ids as bytes, under no checksum. */
function correcting(site: Site, { file }: Root, id: string, right: string, before = ''): Task[] {
  const raw = (hex: string): string => Buffer.from(before + hex, 'hex').toString('latin1');
  return site.rewriting(file, `correct ${id} to ${right} in ${file}`, (text) =>
    site.format.reftable
      ? pathFromLatin1(pathToLatin1(text).split(raw(id)).join(raw(right)))
      : text.replaceAll(RegExp(id, 'gi'), right),
  );
}

/** A ref or a reflog may name no object because the id itself is damaged, and a tag may have a damaged peeled id. */
export async function* mendIds(site: Site): AsyncGenerator<Task> {
  for (const { need, root } of site.missing) {
    if (root?.id !== need.oid || root.source === 'staging-index') continue;
    const { id, file, source } = root;
    const theirs = await idsInClones(site);
    const right = site.meantBy(
      id,
      source === 'reflog' ? [...theirs, id.replace(/./g, '0')] : theirs,
    );
    if (!right || right === id) continue;
    const message = `copy ${right}, which ${file} misspells, from the clones`;
    if (site.stored.has(right) || isNullId(right)) yield* correcting(site, root, id, right);
    else yield { message, run: () => bring(site, [right]) };
  }
  for (const root of mispeeled(site, 'reftable')) {
    const [right] = (await site.objects(['rev-parse', '-q', '--verify', `${root.id}^{}`])).lines;
    if (right && root.peeled) yield* correcting(site, root, root.peeled, right, root.id);
  }
}

const mispeeled = (site: Site, source: Root['source']): Root[] =>
  site
    .of('link')
    .flatMap(({ need, root }) =>
      need.reason === 'mispeeled' && root?.source === source ? root : [],
    );

/** Rewrites `packed-refs` with the lines that can be read or mended. Peeled ids are dropped, since git can do without. */
async function* mendPacked(site: Site, file: string): AsyncGenerator<Task> {
  const refs = new Map<string, string>();
  const format = site.format.objects;
  const line = RegExp(String.raw`([^\n]{${2 * ID_BYTES[format]}})[^](refs/[^ \r\n]+)\r?\n`, 'g');
  let isCut = false;
  const tasks = site.rewriting(file, `keep the sound lines of ${file}`, (text) => {
    const rest = text.replaceAll(line, (all, spelt: string, name: string) => {
      const id =
        isId(spelt, format) && !isNullId(spelt) ? spelt.toLowerCase() : site.nearest(spelt);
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
  const refs = site.of('ref').filter(({ flaw }) => !/inside|replace|lost-target/.test(flaw[0]));
  const faults = site.of('packed-refs', 'reftable', 'reftable-list', 'head-unlisted');
  const files = [...faults, ...refs, ...mispeeled(site, 'packed-refs')].map(({ file }) => file);
  for (const worktree of site.worktrees) {
    const packed = join(worktree.refsFolder, 'packed-refs');
    if (files.includes(packed)) yield* mendPacked(site, packed);
    if (files.some((file) => dirname(file) === join(worktree.refsFolder, 'reftable')))
      yield* mendStack(site, worktree);
  }
}
