/** Ids that name no object because the id itself is damaged, in whichever file holds them. */
import { pathFromLatin1, pathToLatin1 } from '../../paths.ts';
import { isNullId } from '../formats/bytes.ts';
import type { Root } from '../formats/ref.ts';
import { idsInClones } from './evidence.ts';
import { bring } from './objects.ts';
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

/** The tasks that give a ref or a reflog the id that was meant, after its object. A sound id gets none. */
export async function* respelling(site: Site, root: Root): AsyncGenerator<Task> {
  const { id, file, source } = root;
  const theirs = await idsInClones(site);
  const right = site.meantBy(id, source === 'reflog' ? [...theirs, id.replace(/./g, '0')] : theirs);
  if (!right || right === id) return;
  const message = `copy ${right}, which ${file} misspells, from the clones`;
  if (!site.stored.has(right) && !isNullId(right))
    yield { message, run: () => bring(site, [right]) };
  yield* correcting(site, root, id, right);
}

/** The tags in one kind of file whose peeled id is wrong. */
export function mispeeled(site: Site, source: Root['source']): Root[] {
  const links = site.of('link').filter(({ need }) => need.reason === 'mispeeled');
  return links.flatMap(({ root }) => (root?.source === source ? root : []));
}

export async function* mendIds(site: Site): AsyncGenerator<Task> {
  for (const { need, root } of site.missing)
    if (root?.id === need.oid && root.source !== 'staging-index') yield* respelling(site, root);
  for (const root of mispeeled(site, 'reftable')) {
    const [right] = (await site.objects(['rev-parse', '-q', '--verify', `${root.id}^{}`])).lines;
    if (right && root.peeled) yield* correcting(site, root, root.peeled, right, root.id);
  }
}
