/** One repository as one round of a repair sees it. */
import { join } from 'node:path';
import { mkdirSync, writeFileSync } from '../../file-system.ts';
import { quoted } from '../../shell-words.ts';
import { type Fault, type FaultType, Notes, type Use } from '../faults.ts';
import { ID_BYTES } from '../formats/bytes.ts';
import type { Root } from '../formats/ref.ts';
import { namesIn, orElse, readBytes, statIfThere, withFile } from '../snapshot/files.ts';
import { guessFormat, type RepositoryFormat } from '../snapshot/format.ts';
import type { Repository } from '../snapshot/graph.ts';
import { listStore } from '../snapshot/listing.ts';
import { readWorktrees, type Worktree } from '../snapshot/worktrees.ts';
import type { Clone, Witness } from './clones.ts';
import { Disk } from './disk.ts';
import { type Git, gitWith } from './git.ts';

/** A step, whose `run` gives false if it changed nothing. Without `run`, it is left to the user. */
export interface Task {
  readonly message: string;
  readonly run?: () => unknown;
  readonly command?: string;
}

export interface Context {
  readonly from: readonly string[];
  readonly all: boolean;
  readonly dryRun: boolean;
  readonly giveUp: boolean;
  readonly takeRefs: boolean;
  readonly signal: AbortSignal | undefined;
  readonly started: Date;
  /** A temporary folder of a few bytes. */
  readonly scratch: string;
}

/** The config may be damaged together with `objects` or `HEAD`, so the refs have a say too. */
function formatOf({ path, format }: Repository): RepositoryFormat {
  const known = format ?? {
    ...guessFormat(path),
    refsFolder: path,
    partial: false,
    precious: false,
  };
  const filesIn = (name: string): string[] =>
    orElse([], () => namesIn(join(path, name))).map((each) => join(path, name, each));
  const [tables, branches] = [filesIn('reftable'), filesIn('refs/heads')];
  const starts = [...tables, ...branches.slice(0, 9), join(path, 'packed-refs')].map((file) =>
    orElse('', () => withFile(file, (bytes) => bytes.read(0, 200).toString('latin1'))),
  );
  const isLong = starts.some((text) => /^[\da-f]{64}( refs\/|\n)|^REFT[^]{20}s256/m.test(text));
  const hasTables =
    tables.length > 0 && branches.length === 0 && !statIfThere(join(path, 'packed-refs'));
  return {
    ...known,
    objects: isLong ? 'sha256' : known.objects,
    reftable: known.reftable || hasTables,
  };
}

export class Site {
  readonly home: string;
  readonly store: string;
  readonly format: RepositoryFormat;
  readonly worktrees: Worktree[];
  readonly disk: Disk;
  /** git on the repository's objects alone, which works whatever else is damaged. */
  readonly objects: Git;
  /** Each id that a file of its stores lists, whether or not the object can be read. */
  readonly stored = new Set<string>();
  /** The clones that share its history, and those of them that can speak for its refs. */
  clones: Clone[] = [];
  witnesses: Witness[] = [];
  readonly repository: Repository;
  readonly faults: readonly Fault[];
  readonly context: Context;

  constructor(repository: Repository, faults: readonly Fault[], context: Context) {
    [this.repository, this.faults, this.context] = [repository, faults, context];
    const home = (this.home = repository.path);
    this.store = repository.stores[0] ?? join(home, 'objects');
    this.format = formatOf(repository);
    this.worktrees = readWorktrees(home, this.format, new Notes());
    this.disk = new Disk(home, context.started);
    this.objects = this.gitOn(this.store);
  }

  /** git with an empty git folder, on the objects in `store`. */
  gitOn(store: string): Git {
    const GIT_DIR = join(this.context.scratch, this.format.objects);
    if (!statIfThere(GIT_DIR)) {
      mkdirSync(join(GIT_DIR, 'refs'), { recursive: true });
      writeFileSync(join(GIT_DIR, 'HEAD'), 'ref: refs/heads/main\n');
      const config = `[core]repositoryFormatVersion=1\n[extensions]objectFormat=${this.format.objects}\n`;
      writeFileSync(join(GIT_DIR, 'config'), config);
    }
    const shallow = join(this.home, 'shallow');
    return gitWith(
      { GIT_DIR, GIT_OBJECT_DIRECTORY: store, GIT_SHALLOW_FILE: shallow },
      this.context.signal,
    );
  }

  gitIn({ folder }: Worktree, variables: Record<string, string> = {}): Git {
    return gitWith({ GIT_DIR: folder, ...variables }, this.context.signal);
  }

  of<Type extends FaultType>(...types: Type[]): Fault<Type>[] {
    return this.faults.filter(({ type }) => types.includes(type as Type)) as Fault<Type>[];
  }

  /** The needed objects that git does not find. */
  get missing(): Use[] {
    const uses = [...this.of('link'), ...this.of('unfound').flatMap((fault) => fault.uses)];
    return uses.filter(({ need }) => need.reason === 'missing');
  }

  /** The needed objects that have only damaged copies. */
  get unreadable(): Use[] {
    const faults = this.of('stored').filter(
      ({ finding }) => finding.kind !== 'collision' && !finding.limit,
    );
    return faults.flatMap(({ use }) => (use?.root && !use.need.copy ? use : []));
  }

  get lost(): Use[] {
    return [...this.missing, ...this.unreadable];
  }

  /** Each id that a ref or a reflog names. */
  get named(): string[] {
    const roots = ({ refs, reflogs }: Worktree): Partial<Root>[] => [
      ...refs,
      ...reflogs.flatMap((log) => log.roots()),
    ];
    return [...new Set(this.worktrees.flatMap(roots).flatMap(({ id }) => id ?? []))];
  }

  async entriesOf(index: string): Promise<{ id: string; offset: number; crc: number }[]> {
    const { lines } = await this.gitOn(this.context.scratch)(
      ['show-index', `--object-format=${this.format.objects}`],
      readBytes(index),
    );
    return lines.map((line) => {
      const [offset, id = '', crc = ''] = line.split(' ');
      return { id, offset: Number(offset), crc: Number.parseInt(crc.slice(1), 16) };
    });
  }

  async idsIn(store: string): Promise<string[]> {
    const { loose } = await listStore({ path: store, format: this.format.objects });
    let ids = loose.flatMap((files) => files.ids);
    for (const stem of stemsIn(store)) {
      ids = ids.concat((await this.entriesOf(`${stem}.idx`)).map(({ id }) => id));
    }
    return ids;
  }

  /** The one stored id that starts or ends as this damaged one does, and so was meant. */
  nearest(text: string, others: readonly string[] = []): string | undefined {
    const half = ID_BYTES[this.format.objects];
    const [start, end] = [text.slice(0, half).trim(), text.slice(half, 2 * half)];
    const near = [...this.stored, ...others].filter(
      (id) => (start.length >= 8 && id.startsWith(start)) || id.slice(half) === end,
    );
    return new Set(near).size === 1 ? near[0] : undefined;
  }

  /** This repair's command, with more flags. */
  again(...flags: string[]): string {
    const from = this.context.from.flatMap((clone) => ['--from', clone]);
    return ['sha1scope', 'repair', this.home, ...from, ...flags].map(quoted).join(' ');
  }
}

/** The path, less its ending, of each pack index in a store. */
export const stemsIn = (store: string): string[] =>
  orElse([], () => namesIn(join(store, 'pack')))
    .filter((name) => /^(?!\._|\.?tmp).*\.idx$/s.test(name))
    .map((name) => join(store, 'pack', name.slice(0, -4)));

export const gitCommand = (folder: string, ...args: string[]): string =>
  ['git', '--git-dir', folder, ...args].map(quoted).join(' ');
