/** A bundle is lines of text, an empty line, and a pack. See gitformat-bundle(5). */
import type { FileHandle } from 'node:fs/promises';
import type { ObjectFormat } from '../../native/git.ts';
import { withRegularFile } from './files.ts';
import type { Inventory } from './inventory.ts';

const CHUNK_BYTES = 2 ** 20;
const ID_LINE = { sha1: /^-?[\da-f]{40}( |$)/i, sha256: /^-?[\da-f]{64}( |$)/i };

/** The lines from the start of a file, until one has no end in sight. */
async function* linesOf(file: FileHandle): AsyncGenerator<{ line: string; offset: number }> {
  const buffer = Buffer.alloc(CHUNK_BYTES);
  for (let offset = 0; ;) {
    const { bytesRead } = await file.read(buffer, 0, CHUNK_BYTES, offset);
    const text = buffer.toString('latin1', 0, bytesRead);
    if (!text.includes('\n')) return;
    for (let from = 0, to; (to = text.indexOf('\n', from)) >= 0; from = to + 1) {
      yield { line: text.slice(from, to), offset };
      offset += to + 1 - from;
    }
  }
}

export async function listBundle(path: string, inventory: Inventory): Promise<void> {
  const report = (kind: 'corrupt' | 'unchecked', message: string, offset: number): void => {
    inventory.problems.push({ kind, message, file: path, offset });
  };
  let format: ObjectFormat = 'sha1';
  let prerequisites = 0;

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
        return inventory.addPack({ path, start: offset + 1, format });
      }
      if (line === '@object-format=sha1' || line === '@object-format=sha256') {
        format = line.endsWith('sha1') ? 'sha1' : 'sha256';
      } else if (line.startsWith('@filter=')) {
        inventory.notices.add('This bundle is filtered, so it leaves some objects out.');
      } else if (line.startsWith('@')) {
        return report('unchecked', `the bundle needs the unknown ${line.slice(0, 80)}`, offset);
      } else if (!ID_LINE[format].test(line)) {
        return report('corrupt', "a line of the bundle's header has no object id", offset);
      } else if (line.startsWith('-')) {
        prerequisites++;
      }
    }
    report('corrupt', "the bundle's header has no end", size);
  });
}
