/** The files that git derives from a store's objects. It trusts them, and it can make them again. */
import { basename, dirname } from 'node:path';
import { quoted } from '../../shell-words.ts';
import { Notes } from '../notes.ts';
import { checkCommitGraph, checkGraphChain, type GraphStore } from './commit-graph.ts';
import {
  checkCompanion,
  checkMultiPackChain,
  checkMultiPackIndex,
  checksumsOfPack,
  type Companion,
} from './pack-files.ts';

export interface DerivedFiles extends GraphStore {
  /** Paths in the store's `pack` and `info` folders. Those that git would not read are passed over. */
  readonly files: readonly string[];
}

interface Kind {
  readonly words: string;
  /** git's arguments. */
  readonly rebuild: string[];
  readonly check: () => Promise<unknown>;
}

const WORDS = { bitmap: 'bitmap', rev: 'reverse index', mtimes: 'table of cruft times' };

/** Both kinds of repacking keep unreachable objects, which a fork of this store may need. */
const rebuildOf = (kind: Companion, stem: string): string[] =>
  ({
    bitmap: ['repack', '-a', '-d', '-l', '-b', '--keep-unreachable'],
    rev: ['index-pack', '--rev-index', `${stem}.pack`],
    mtimes: ['repack', '-d', '-l', '--cruft'],
  })[kind];

/** Never fails: what is damaged or cannot be read is among the problems. */
export async function checkDerived(
  where: DerivedFiles,
): Promise<Pick<Notes, 'problems' | 'notices'>> {
  const notes = new Notes();
  let multiPackChecksum: string | undefined;

  function kindOf(file: string): Kind | undefined {
    const [name, folder] = [basename(file), dirname(file)];
    const graph = ['commit-graph', 'write', '--reachable'];
    const multiPack = ['multi-pack-index', 'write'];
    switch (`${basename(folder)}/${name}`) {
      case 'info/commit-graph':
        return {
          words: 'commit-graph',
          rebuild: graph,
          check: () => checkCommitGraph(file, where),
        };
      case 'info/commit-graphs':
        return {
          words: 'chain of commit-graphs',
          rebuild: [...graph, '--split'],
          check: () => checkGraphChain(file, where),
        };
      case 'pack/multi-pack-index':
        return {
          words: 'multi-pack index',
          rebuild: multiPack,
          check: async () => (multiPackChecksum = await checkMultiPackIndex(file, folder, where)),
        };
      case 'pack/multi-pack-index.d':
        return {
          words: 'chain of multi-pack indexes',
          rebuild: multiPack,
          check: () => checkMultiPackChain(file, where),
        };
    }
    const kind = /\.(bitmap|rev|mtimes)$/.exec(name)?.[1] as Companion | undefined;
    if (!kind) return undefined;
    const stem = file.slice(0, -kind.length - 1);
    const isOfMultiPack = basename(stem) === `multi-pack-index-${multiPackChecksum}`;
    return {
      words: WORDS[kind],
      rebuild: isOfMultiPack ? [...multiPack, '--bitmap'] : rebuildOf(kind, stem),
      check: async () => {
        const owners = isOfMultiPack ? [multiPackChecksum!] : checksumsOfPack(stem, where);
        if (owners) await checkCompanion(file, kind, owners, where);
      },
    };
  }

  // The multi-pack index sorts before the files that are named after its checksum.
  for (const file of where.files.toSorted()) {
    const kind = kindOf(file);
    await kind?.check().catch((error: unknown) => {
      if (where.signal?.aborted) return;
      const { words, rebuild } = kind;
      const command = ['git', '-C', dirname(where.store), ...rebuild].map(quoted).join(' ');
      const remedy = `git can make it again: move it aside, and run "${command}"`;
      const message = `git cannot rely on this ${words}`;
      notes.failure({ message, file, cause: 'derived', rebuild, remedy }, error);
    });
  }
  return notes;
}
