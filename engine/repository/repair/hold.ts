/** What a repository keeps once refs may have been lost: the objects that no ref leads to, and a note that says so. */
import { join } from 'node:path';
import { counted } from '../../text.ts';
import { statIfThere } from '../snapshot/files.ts';
import { typesIn, walk } from './git.ts';
import { idsIn, idsListedIn, indexAt, stemsIn } from './listed.ts';
import { NewPack } from './new-pack.ts';
import type { Site, Task } from './site.ts';

/** The `lost-refs` marker. While it exists, refs may be lost, and each repair compares them with the clones'. */
export const noteIn = (home: string): string => join(home, 'lost-refs');

export const isNoted = (home: string): boolean => !!statIfThere(noteIn(home));

export function notingLoss({ home, disk }: Site): Task[] {
  const text =
    'Refs may have been lost here. "sha1scope repair --from CLONE" lists those that a clone has.\n';
  const run = (): void => disk.replace(noteIn(home), undefined, text);
  return isNoted(home) ? [] : [{ message: `note in ${noteIn(home)} that names may be lost`, run }];
}

/** The type of each of the repository's own objects that the `tips` do not reach. */
export async function strays(site: Site, tips: readonly string[]): Promise<Map<string, string>> {
  const reached = new Set(await walk(site.objects, tips));
  const ids = idsIn(site.store, site.format.objects).filter((id) => !reached.has(id));
  return typesIn(site.objects, ids);
}

/** Protects the objects that the `tips` do not reach from `git gc`, by copying them into a kept pack. */
export async function* hold(site: Site, tips: readonly string[]): AsyncGenerator<Task> {
  const types = await strays(site, tips);
  for (const stem of stemsIn(site.store).filter((each) => statIfThere(`${each}.keep`))) {
    for (const id of idsListedIn(indexAt(stem), site.format.objects)) types.delete(id);
  }
  const ids = [...types.keys()];
  if (ids.length === 0) return;
  const heads = new Set(ids.filter((id) => /commit|tag/.test(types.get(id)!)));
  const { lines } = await site.objects(
    ['rev-list', '--no-walk', '--parents', '--stdin'],
    [...heads],
  );
  for (const parent of lines.flatMap((line) => line.split(' ').slice(1))) heads.delete(parent);
  const under = heads.size > 0 ? `, under ${[...heads].join(', ')}` : '';
  const what = `${counted(ids.length, 'object')} that may have lost their ref${under}`;
  const marks = { keep: `sha1scope repair holds ${what}\n` };
  const run = async () => (await new NewPack(site).take(ids, [site.objects])).install(marks);
  yield { message: `hold from gc, in a kept pack, ${what}`, run };
}
