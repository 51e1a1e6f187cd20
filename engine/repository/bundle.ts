/** A bundle is lines of text, an empty line, and a pack. See gitformat-bundle(5). */
import type { ObjectFormat } from '../../native/git.ts';
import { pathFromBytes } from '../paths.ts';
import { linesOf, withRegularFile } from './files.ts';
import { type Inventory, storeOfPack } from './inventory.ts';
import { branchesFirst, type Root } from './refs/ref.ts';

const ID_LINE = {
  sha1: /^(-?)([\da-f]{40})(?: (.*))?$/is,
  sha256: /^(-?)([\da-f]{64})(?: (.*))?$/is,
};

export async function listBundle(
  path: string,
  links: boolean,
  inventory: Inventory,
): Promise<void> {
  const report = (kind: 'corrupt' | 'unchecked', message: string, offset: number): void => {
    inventory.problems.push({ kind, message, file: path, offset });
  };
  let format: ObjectFormat = 'sha1';
  let prerequisites = 0;
  let filtered = false;
  const tips: Root[] = [];

  await withRegularFile(path, async (file, size) => {
    for await (const { line, offset } of linesOf(file)) {
      if (offset === 0) {
        if (/^# v[23] git bundle$/.test(line)) continue;
        return report('corrupt', 'the file does not start like a version 2 or 3 bundle', offset);
      }
      if (line === '') {
        inventory.format = format;
        if (prerequisites > 0) {
          const message = `the bundle is incremental: it builds on ${prerequisites === 1 ? 'a commit' : `${prerequisites} commits`} that it does not hold; fetch it into a repository that does, and verify that`;
          report('unchecked', message, 0);
        }
        // Such a bundle must hold its tips, but not all that they link to.
        const partial = filtered || prerequisites > 0;
        const history = { roots: branchesFirst(tips), refs: tips.length, grafts: [], partial };
        if (links)
          inventory.holders.push({ path, format, stores: [path], isBundle: true, history });
        inventory.addStore(storeOfPack({ path, start: offset + 1, format, promisor: partial }));
        return;
      }
      if (line === '@object-format=sha1' || line === '@object-format=sha256') {
        format = line.endsWith('sha1') ? 'sha1' : 'sha256';
      } else if (line.startsWith('@filter=')) {
        filtered = true;
        inventory.notices.push('This bundle is filtered, so it leaves some objects out.');
      } else if (line.startsWith('@')) {
        return report('unchecked', `the bundle needs the unknown ${line.slice(0, 80)}`, offset);
      } else {
        const [, minus, id, name = ''] = ID_LINE[format].exec(line) ?? [];
        if (!id) return report('corrupt', "a line of the bundle's header has no object id", offset);
        if (minus) prerequisites++;
        else
          tips.push({
            source: 'ref',
            type: name.startsWith('refs/heads/') || name === 'HEAD' ? 'commit' : undefined,
            name: pathFromBytes(Buffer.from(name, 'latin1')),
            id: id.toLowerCase(),
            file: path,
          });
      }
    }
    report('corrupt', "the bundle's header has no end", size);
  });
}
