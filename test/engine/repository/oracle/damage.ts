/** Mishaps to the files of a git folder. */
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { write } from '../../../tools.ts';
import { flipped } from '../git.ts';
import { dice } from './dice.ts';

/** Files of one kind have the same name here, so that the many loose objects count as one. */
const kindOf = (name) =>
  name
    .replace(/^objects\/[\da-f]{2}\/.*/, 'loose')
    .replace(/(^|\/)refs\/.*/, '$1refs')
    .replaceAll(/(0x)?[\da-f]{8,}|\d+/g, '');

/**
 * Deletes a file, cuts it short or flips one of its bits. `name` is its path in the git folder.
 * `undo` puts back that file alone, which is enough where nothing else has written.
 */
export function damage({ seed, gitDir, files }, number) {
  const random = dice(`damage ${seed} ${number}`);
  const nameOf = (file) => relative(gitDir, file).replaceAll(sep, '/');
  const kinds = [...new Set(files.map((file) => kindOf(nameOf(file))))];
  const kind = random.pick([...kinds, ...kinds.filter((each) => each === 'loose'), 'loose']);
  const alike = files.filter((file) => kindOf(nameOf(file)) === kind);
  const file = random.pick(alike.length > 0 ? alike : files);
  const sound = readFileSync(file);
  const how =
    sound.length === 0 ? 'delete' : random.pick(['delete', 'cut', 'flip', 'flip', 'flip']);
  // Files are often cut to nothing, or just short of their end.
  const edges = how === 'cut' && random.oneIn(3) ? [0, sound.length - 1] : undefined;
  const at = edges ? random.pick(edges) : random.below(sound.length || 1);
  const bit = random.below(8);
  rmSync(file);
  if (how === 'cut') write(file, sound.subarray(0, at));
  if (how === 'flip') write(file, flipped(sound, at, 1 << bit));
  return { file, name: nameOf(file), how, at, bit, undo: () => write(file, sound) };
}

/** Each deletes one whole file or folder of refs. */
export const lossesOfRefs = ({ gitDir }) =>
  [
    'refs',
    'refs/heads',
    'refs/heads/main',
    'refs/heads/topic',
    'refs/tags',
    'packed-refs',
    'reftable',
  ]
    .filter((name) => existsSync(join(gitDir, name)))
    .map((name) => () => {
      const [file, aside] = [join(gitDir, name), join(gitDir, '../../aside')];
      renameSync(file, aside);
      return { file, name, how: 'delete', undo: () => renameSync(aside, file) };
    });
