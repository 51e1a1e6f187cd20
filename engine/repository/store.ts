/** Sorts the files of one objects folder into objects, derived files and litter. */
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { ObjectFormat } from '../../native/git.ts';
import { namesIn } from './files.ts';
import type { Inventory } from './inventory.ts';

/** git's unfinished files, and macOS's twins, which end like the files that they belong to. */
const LITTER = /^(tmp_|\.tmp-|\._)/;
const DERIVED = /^(multi-pack-index|commit-graph)|\.(bitmap|rev|mtimes)$/;

export const PARTIAL_NOTICE =
  'This is a partial clone. Objects that it does not store are not an error: connectivity is not checked.';

async function listLoose(directory: string, names: string[], inventory: Inventory): Promise<void> {
  const ids: Record<ObjectFormat, string[]> = { sha1: [], sha256: [] };
  for (const name of names) {
    const path = join(directory, name);
    if (/^[\da-f]{2}$/.test(name)) {
      for (const rest of (await inventory.reading(path, () => namesIn(path))) ?? []) {
        if (/^[\da-f]{38}$/.test(rest)) ids.sha1.push(name + rest);
        else if (/^[\da-f]{62}$/.test(rest)) ids.sha256.push(name + rest);
        else inventory.litter.push(join(path, rest));
      }
    } else if (name !== 'pack' && name !== 'info' && name !== 'loose-object-idx') {
      inventory.litter.push(path);
    }
  }
  for (const format of ['sha1', 'sha256'] as const) {
    if (ids[format].length > 0) inventory.loose.push({ directory, format, ids: ids[format] });
  }
}

async function listPacks(
  folder: string,
  format: ObjectFormat | undefined,
  inventory: Inventory,
): Promise<void> {
  const names = new Set(await inventory.reading(folder, () => namesIn(folder)));
  for (const name of names) {
    const path = join(folder, name);
    const stem = name.replace(/\.[^.]*$/, '');
    if (LITTER.test(name)) {
      inventory.litter.push(path);
    } else if (name.endsWith('.pack')) {
      const index = names.has(`${stem}.idx`) ? join(folder, `${stem}.idx`) : undefined;
      if (!index) inventory.notices.add(`${path} has no index, so git cannot see its objects.`);
      await inventory.addPack({ path, start: 0, format, index });
    } else if (DERIVED.test(name)) {
      inventory.derived.push(path);
    } else if (!names.has(`${stem}.pack`) || !/\.(idx|keep|promisor)$/.test(name)) {
      inventory.litter.push(path);
    } else if (name.endsWith('.promisor')) {
      inventory.notices.add(PARTIAL_NOTICE);
    }
  }
}

export async function listStore(
  directory: string,
  format: ObjectFormat | undefined,
  inventory: Inventory,
): Promise<void> {
  // Loose objects come first. One that `git gc` packs meanwhile is then seen at least once.
  await listLoose(directory, (await readdir(directory)).sort(), inventory);
  await listPacks(join(directory, 'pack'), format, inventory);
  const info = join(directory, 'info');
  for (const name of (await inventory.reading(info, () => namesIn(info))) ?? []) {
    if (DERIVED.test(name)) inventory.derived.push(join(info, name));
  }
}
