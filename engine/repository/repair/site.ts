/** One repository as one cycle of a repair sees it. */
import { join } from 'node:path';
import { mkdirSync, writeFileSync } from '../../file-system.ts';
import { pathFromBytes, pathToBytes } from '../../paths.ts';
import { quoted } from '../../shell-words.ts';
import { type Fault, type FaultType, Notes, type Use } from '../faults.ts';
import { ID_BYTES, isId } from '../formats/bytes.ts';
import { isIn, namesIn, orElse, readBytes, statIfThere } from '../snapshot/files.ts';
import type { RepositoryFormat } from '../snapshot/format.ts';
import type { Repository } from '../snapshot/graph.ts';
import { readWorktrees, type Worktree } from '../snapshot/worktrees.ts';
import type { Witness } from './clones.ts';
import { contentOf, Disk } from './disk.ts';
import { idsListedIn } from './entries.ts';
import { type Git, gitWith, idsOf } from './git.ts';

/** A step, whose `run` gives false if it changed nothing. Without `run`, it is left to the user. */
export interface Task {
  readonly message: string;
  readonly run?: () => unknown;
  readonly command?: string;
}

/** What the user has asked for. */
export interface Choices {
  /** Repair every repository below each path. */
  readonly all?: boolean | undefined;
  readonly from?: readonly string[] | undefined;
  readonly dryRun?: boolean | undefined;
  readonly giveUp?: boolean | undefined;
  readonly takeRefs?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** `scratch` is a temporary folder for an empty git folder, and needs almost no room. */
type Context = Choices & { readonly started: Date; readonly scratch: string };

export class Site {
  readonly home: string;
  readonly store: string;
  readonly format: RepositoryFormat;
  readonly worktrees: Worktree[];
  readonly main: Worktree;
  readonly disk: Disk;
  /** git on the repository's objects alone, which works whatever else is damaged. */
  readonly objects: Git;
  #stored: Set<string> | undefined;
  /** A git for each clone that shares the repository's history, and the clones' evidence about its refs. */
  sources: Git[] = [];
  witnesses: Witness[] = [];
  readonly repository: Repository;
  readonly faults: readonly Fault[];
  readonly context: Context;

  constructor(
    repository: Repository,
    format: RepositoryFormat,
    faults: readonly Fault[],
    context: Context,
  ) {
    [this.repository, this.faults, this.context] = [repository, faults, context];
    const home = (this.home = repository.path);
    this.store = repository.stores[0] ?? join(home, 'objects');
    this.format = format;
    this.worktrees = readWorktrees(home, this.format, new Notes());
    this.main = this.worktrees[0]!;
    this.disk = new Disk(home, context.started);
    this.objects = this.gitOn(this.store);
  }

  /** Whether git refuses its config, or takes the repository for one of another format. */
  get isMisread(): boolean {
    const stated = this.repository.format;
    return stated?.objects !== this.format.objects || stated.reftable !== this.format.reftable;
  }

  /** The folders that a repair of it writes to. */
  get folders(): string[] {
    const isDamaged = (store: string): boolean => this.faults.some(({ file }) => isIn(store, file));
    return [this.home, this.store, ...this.repository.stores.slice(1).filter(isDamaged)];
  }

  /** The worktree that has a ref, and the ref's name there. */
  placeOf(ref: string): [Worktree, string] {
    const worktree = this.worktrees.findLast(({ prefix }) => ref.startsWith(prefix))!;
    return [worktree, ref.slice(worktree.prefix.length)];
  }

  /** The task that rewrites a file through `change`, or none if its text would stay the same. */
  rewriting(file: string, message: string, change: (text: string) => string): Task[] {
    const seen = contentOf(file);
    const bytes = pathToBytes(change(pathFromBytes(seen ?? Buffer.alloc(0))));
    return seen?.equals(bytes)
      ? []
      : [{ message, run: () => this.disk.replace(file, seen, bytes) }];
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
    const logged = this.worktrees.flatMap(({ reflogs }) => reflogs.flatMap((log) => log.roots()));
    return [...new Set(idsOf([...this.worktrees.flatMap(({ refs }) => refs), ...logged]))];
  }

  /** The ids in the index of a pack, which is given by its path less its ending. */
  idsListedBy(stem: string): string[] {
    return idsListedIn(
      orElse(undefined, () => readBytes(`${stem}.idx`)),
      this.format.objects,
    );
  }

  idsIn(store: string): string[] {
    const names = (folder: string): string[] => orElse([], () => namesIn(folder));
    const folders = names(store).filter((name) => name.length === 2);
    const loose = folders.flatMap((first) => names(join(store, first)).map((rest) => first + rest));
    return loose
      .filter((id) => isId(id, this.format.objects))
      .concat(...stemsIn(store).map((stem) => this.idsListedBy(stem)));
  }

  /** Each id that a file of its stores lists, whether or not the object can be read. */
  get stored(): Set<string> {
    return (this.#stored ??= new Set(this.repository.stores.flatMap((store) => this.idsIn(store))));
  }

  /** The one known id that shares its first or second half with this damaged text, and so is the id that was meant. */
  nearest(text: string, others: readonly string[] = []): string | undefined {
    const half = ID_BYTES[this.format.objects];
    const [start, end] = [text.slice(0, half).replace(/\n$/, ''), text.slice(half, 2 * half)];
    const near = new Set<string>();
    for (const ids of start.length < 8 ? [] : [this.stored, others]) {
      for (const id of ids)
        if (id.startsWith(start) || (end.length === half && id.endsWith(end))) near.add(id);
    }
    return near.size === 1 ? [...near][0] : undefined;
  }

  /** The id that was meant, if this one names nothing because it is itself damaged. */
  meantBy(id: string, others?: readonly string[]): string | undefined {
    return this.stored.has(id) ? undefined : this.nearest(id, others);
  }

  /** This repair's command, with more flags. */
  again(...flags: string[]): string {
    const from = (this.context.from ?? []).flatMap((clone) => ['--from', clone]);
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
