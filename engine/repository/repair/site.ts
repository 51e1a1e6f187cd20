/** One repository as one cycle of a repair sees it. */
import { join } from 'node:path';
import { mkdirSync, writeFileSync } from '../../file-system.ts';
import { pathFromBytes, pathToBytes } from '../../paths.ts';
import { quoted } from '../../shell-words.ts';
import type { Survey } from '../check/repository.ts';
import { type Fault, type FaultType, Notes, type Use } from '../faults.ts';
import { ID_BYTES } from '../formats/bytes.ts';
import { isIn, statIfThere } from '../snapshot/files.ts';
import type { RepositoryFormat } from '../snapshot/format.ts';
import type { Repository } from '../snapshot/graph.ts';
import { readWorktrees, type Worktree } from '../snapshot/worktrees.ts';
import type { VerifyAllOptions } from '../verify.ts';
import type { Clone, Testimony } from './clones.ts';
import { contentOf, Disk } from './disk.ts';
import { type Git, gitWith, idsOf } from './git.ts';
import { idsIn, isSoundIndex } from './listed.ts';

/** A step, whose `run` gives false if it changed nothing. Without `run`, it is left to the user. */
export interface Task {
  readonly message: string;
  readonly run?: () => unknown;
  readonly command?: string;
  /** The object that a ref is going to hold. */
  readonly id?: string | undefined;
}

/** A step that was done, or something that is left to the user together with the command that would do it. */
export type Entry = { repository: string; message: string; command?: string | undefined };

export interface RepairOptions extends Pick<VerifyAllOptions, 'signal' | 'onProgress'> {
  /** Repair every repository below each path. */
  all?: boolean | undefined;
  from?: readonly string[] | undefined;
  dryRun?: boolean | undefined;
  giveUp?: boolean | undefined;
  takeRefs?: boolean | undefined;
  onStep?: ((step: Entry) => void) | undefined;
}

/** `scratch` is a temporary folder for an empty git folder, and needs almost no room. */
export type Context = RepairOptions & { clones: Clone[]; started: Date; scratch: string };

/** A repository's own faults. A submodule's git folder may lie in its superproject's, and forks share stores. */
function faultsOf(repository: Repository, { graph, faults }: Survey): Fault[] {
  const ownerOf = (file: string): Repository | undefined =>
    graph.repositories.findLast(
      ({ path, format }) => isIn(path, file) || isIn(format?.refsFolder ?? path, file),
    );
  return faults.filter((fault) =>
    'holder' in fault
      ? fault.holder === repository.path
      : ownerOf(fault.file) === repository || repository.stores.some((at) => isIn(at, fault.file)),
  );
}

export class Site {
  readonly home: string;
  readonly store: string;
  readonly format: RepositoryFormat;
  readonly worktrees: Worktree[];
  readonly main: Worktree;
  readonly disk: Disk;
  /** git on the repository's objects alone, which works whatever else is damaged. */
  readonly objects: Git;
  /** A git for each clone that shares the repository's history, and the clones' evidence about its refs. */
  sources: Git[] = [];
  testimonies: Testimony[] = [];
  readonly repository: Repository;
  readonly faults: readonly Fault[];
  /** The packs with no index that hold a needed object, or that are its own and may hold what its faults hide. */
  readonly unindexed: string[];
  readonly context: Context;
  #stored: Set<string> | undefined;

  constructor(repository: Repository, format: RepositoryFormat, survey: Survey, context: Context) {
    this.repository = repository;
    this.format = format;
    this.context = context;
    this.faults = faultsOf(repository, survey);
    this.home = repository.path;
    this.store = repository.stores[0] ?? join(this.home, 'objects');
    const own = this.faults.length > 0 ? survey.stores.get(this.store)?.listing.packs : [];
    const unseen = this.missing.flatMap(
      ({ need }) => need.invisibleCopy?.match(/.*\.pack$/s) ?? [],
    );
    this.unindexed = unseen.concat(own?.flatMap(({ path, index }) => (index ? [] : path)) ?? []);
    this.worktrees = readWorktrees(this.home, format, new Notes());
    this.main = this.worktrees[0]!;
    this.disk = new Disk(this.home, context.started);
    this.objects = this.gitOn(this.store);
  }

  /** Whether git refuses its config, or takes the repository for one of another format. */
  get isMisread(): boolean {
    const stated = this.repository.format;
    return stated?.objects !== this.format.objects || stated.reftable !== this.format.reftable;
  }

  /** The folders that a repair of it writes to. */
  get folders(): string[] {
    const files = this.faults.map(({ file }) => file).concat(this.unindexed);
    const isDamaged = (store: string): boolean => files.some((file) => isIn(store, file));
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
    return [...new Set(idsOf([...this.worktrees.flatMap(({ refs }) => [...refs]), ...logged]))];
  }

  /** Each id that a sound file of its stores lists, whether or not the object can be read. */
  get stored(): Set<string> {
    const listed = (store: string): string[] => idsIn(store, this.format.objects, isSoundIndex);
    return (this.#stored ??= new Set(this.repository.stores.flatMap(listed)));
  }

  /** The one known id that starts with this damaged text or shares two of its quarters, and so is the one that was meant. */
  nearest(text: string, others: readonly string[] = []): string | undefined {
    const size = ID_BYTES[this.format.objects] / 2;
    const start = text.slice(0, 2 * size).replace(/\n$/, '');
    const quarters = [0, 1, 2, 3].map((n) => text.slice(n * size, (n + 1) * size).padEnd(size));
    const isNear = (id: string): boolean =>
      id.startsWith(start) ||
      quarters.filter((part, n) => id.startsWith(part, n * size)).length > 1;
    const near = new Set(start.length < 8 ? [] : [...this.stored, ...others].filter(isNear));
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

export const oidsOf = (uses: readonly Use[]): string[] => uses.map(({ need }) => need.oid);

export const gitCommand = (folder: string, ...args: string[]): string =>
  ['git', '--git-dir', folder, ...args].map(quoted).join(' ');
