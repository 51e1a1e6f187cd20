/** The files that hold many refs: `packed-refs` and reftables. */
import { dirname, join } from 'node:path';
import { pathToLatin1 } from '../../paths.ts';
import { ID_BYTES, isId, isNullId } from '../formats/bytes.ts';
import { isRefName } from '../formats/ref.ts';
import { hold, notingLoss } from './hold.ts';
import { mispeeled } from './misspelt.ts';
import { mendStack } from './reftable.ts';
import type { Site, Task } from './site.ts';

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
