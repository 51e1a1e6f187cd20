import { addonFor } from './core.ts';
import { pathFromBytes, pathToBytes } from './path-bytes.ts';
import type { Delivery, Receiver } from './receiver.ts';

export type ObjectFormat = 'sha1' | 'sha256';
type ObjectType = 'commit' | 'tree' | 'blob' | 'tag';
export type Inflater = 'libdeflate' | 'zlib';

/** git/settings.h says what each of these means. */
export interface ReaderSettings {
  readonly kernel: string;
  readonly detect: boolean;
  readonly contents: boolean;
  readonly inflater: Inflater;
  readonly threads: number;
  readonly memory: number;
  readonly scratchDirectory: string;
  readonly maxObjects: number;
  readonly maxObjectSize: number;
  readonly maxDeltaSize: number;
  readonly maxExpandedSize: number;
}

/**
 * The ids that an object store holds and links to. It belongs to no reader: once one has filled it,
 * any number may walk it at once. A task that adds objects to it waits until those walks have ended.
 */
export interface ObjectTable {
  /** Frees it, as soon as the tasks that use it have ended. */
  release(): void;
}

export interface PackFiles {
  readonly path: string;
  /** Where the pack starts: past the header in a bundle, otherwise 0. */
  readonly start: number;
  /** If it is not given, the reader finds it out. */
  readonly format?: ObjectFormat | undefined;
  readonly index?: string | undefined;
  /** Where its objects and their links are noted. */
  readonly table?: ObjectTable | undefined;
  /** Whether it is in a repository, where git sees a pack only through its index. */
  readonly inRepository?: boolean;
  /** Whether it is a promisor pack, whose links may lead to absent objects. */
  readonly promisor?: boolean;
}

/** The .idx and .rev files to create. */
export interface NewIndex {
  readonly path: string;
  readonly reversePath?: string | undefined;
}

export interface LooseFiles {
  /** An objects folder. */
  readonly directory: string;
  readonly format: ObjectFormat;
  /** The ids in hex, as their file names spell them. */
  readonly ids: readonly string[];
  readonly table?: ObjectTable | undefined;
  /** git would not find them under these names. */
  readonly invisible?: boolean;
}

/** The objects that git can see from a repository. */
export interface Holdings {
  readonly loose: readonly Pick<LooseFiles, 'directory' | 'ids'>[];
  readonly packs: readonly Pick<PackFiles, 'path' | 'index' | 'promisor'>[];
}

export const TYPE_NUMBERS = { commit: 1, tree: 2, blob: 3, tag: 4 };

/** There may be a million tips, so they are kept in columns. */
export interface Tips {
  /** The raw ids, concatenated. */
  readonly ids: Buffer;
  /** For each, the number of the type that it must have, or 0. */
  readonly types: Uint8Array;
}

/** git/walks/reachability.h says what each of these means. */
export interface History {
  readonly path: string;
  readonly format: ObjectFormat;
  /** Of equally good copies of an object, the first table's is read. */
  readonly tables: readonly ObjectTable[];
  readonly tips: readonly Tips[];
  /** The positions of some tips, and the ids at which they are said to end once all tags are followed. */
  readonly peeled: { readonly tips: readonly number[]; readonly ids: Buffer };
  /** How many of the first tips are refs. A need names one of those if it can. */
  readonly refs: number;
  /** Each is a commit, and then the parents that it is given. */
  readonly grafts: readonly (readonly string[])[];
  readonly partial: boolean;
  readonly asked: readonly string[];
}

export interface Need {
  readonly reason: 'missing' | 'mistyped' | 'unparsed' | 'mispeeled' | 'asked';
  readonly oid: string;
  readonly type?: ObjectType;
  readonly wantedAs?: ObjectType;
  /** A file with a sound copy, which git can read, cannot see, or will not open. */
  readonly copy?: string;
  readonly invisibleCopy?: string;
  readonly lostCopy?: string;
  /** The position of a tip that leads to it, if one does. */
  readonly tip?: number;
  readonly commit?: string;
  readonly path?: string;
}

export interface Finding {
  readonly kind: 'collision' | 'corrupt' | 'unchecked' | 'vanished';
  readonly message: string;
  readonly file: string;
  readonly offset?: number;
  readonly oid?: string;
  /** The option, such as `maxDeltaSize`, that was too low for this to be checked. */
  readonly limit?: string;
}

export interface Checked {
  /** Left out if the task was cancelled. */
  readonly format?: ObjectFormat;
  /** git will not open this pack of a repository, so all its objects count as missing. */
  readonly lost?: true;
  readonly findings: Finding[];
  /** How many more findings there were. */
  readonly unlisted: number;
}

interface Walked extends Checked {
  readonly needs: Need[];
  readonly unlistedNeeds: number;
  /** A needed commit, tree or tag is unreadable, so what no tip leads to may yet be needed. */
  readonly blocked: boolean;
}

export interface ReaderProgress {
  readonly phase: 'scanning' | 'resolving' | 'index' | 'loose' | 'refs';
  readonly objects: number;
  readonly bytesHashed: number;
  /** How much of the present task is done. */
  readonly fraction: number;
}

export interface ReaderStatistics {
  readonly objects: number;
  readonly bytesHashed: number;
  /** The part of `bytesHashed` that began like a tree's base, whose hash state was taken over. */
  readonly bytesShared: number;
  /** What went to a temporary file because the memory budget was spent. */
  readonly bytesSpilled: number;
  readonly blocks: number;
  readonly tailEntries: number;
  readonly recompressions: number;
  readonly attacks: number;
  /** How many zlib streams were inflated. An object that was inflated twice counts twice. */
  readonly inflations: number;
  /** Further copies of an object within one pack. */
  readonly duplicates: number;
  readonly deepestChain: number;
  readonly types: Record<ObjectType, number>;
  /** Objects by the bit width of their size: 0, 1, 2 to 3, 4 to 7 bytes and so on. */
  readonly bySize: number[];
  /** The same for the number of deltas between an object and a whole one. */
  readonly byDepth: number[];
  /** Summed over the threads. */
  readonly threadSeconds: Record<
    'reading' | 'inflating' | 'deltas' | 'hashing' | 'links' | 'other',
    number
  >;
}

export interface ObjectSample {
  /** The objects one after another, each with its "type size\0" header. */
  readonly data: Uint8Array;
  readonly lengths: number[];
}

/** Runs one task at a time, off the JavaScript thread. A cancelled task resolves with what it has. */
export interface GitReader {
  /** With `newIndex`, also creates those files, if the pack is sound. */
  checkPack(files: PackFiles, newIndex?: NewIndex): Promise<Checked>;
  checkLoose(files: LooseFiles): Promise<Checked>;
  /** Finds what the tips need and lack. Every file of the history's tables must have been checked. */
  findNeeds(history: History): Promise<Walked>;
  /** Those of a pushed pack's objects, by offset, that git copied in to complete a thin pack. */
  findCopiedBases(
    files: PackFiles,
    holdings: Holdings,
    offsets: readonly number[],
  ): Promise<number[]>;
  samplePack(files: PackFiles, bytes: number, largestObject: number): Promise<ObjectSample>;
  sampleLoose(files: LooseFiles, bytes: number, largestObject: number): Promise<ObjectSample>;
  /** The sums over all tasks so far. It may be called only between tasks. */
  statistics(): ReaderStatistics;
  progress(): ReaderProgress;
  /** Stops the present task and all later ones. */
  cancel(): void;
  /** Cancels, and frees the reader without waiting for the garbage collector. */
  release(): void;
}

interface Addon {
  GitReader: new (settings: ReaderSettings) => GitReader;
  PackReceiver: new (settings: ReaderSettings, delivery: Delivery) => Receiver;
  ObjectTable: new () => ObjectTable;
  absentFrom: typeof absentFrom;
  convertPathsWith(toBytes: typeof pathToBytes, fromBytes: typeof pathFromBytes): void;
  builtWithLibdeflate: boolean;
}

/** The addon, ready to take and give paths that are not UTF-8. `task` is for the error if there is none. */
export function gitAddon(task = 'reading a repository'): Addon {
  const addon = addonFor(task) as Addon;
  addon.convertPathsWith(pathToBytes, pathFromBytes);
  return addon;
}

export const createGitReader = (settings: ReaderSettings): GitReader =>
  new (gitAddon().GitReader)(settings);

/**
 * Looks up raw ids, which are sorted and concatenated. Returns the first that git cannot find and the
 * number of such ids, or undefined if it finds them all or an index cannot be read.
 */
export const absentFrom = (
  holdings: Holdings,
  format: ObjectFormat,
  ids: Buffer,
): { first: string; count: number } | undefined => gitAddon().absentFrom(holdings, format, ids);

export const createObjectTable = (): ObjectTable => new (gitAddon().ObjectTable)();

/** What this build can inflate with, fastest first. */
export const inflaters = (): readonly [Inflater, ...Inflater[]] =>
  gitAddon().builtWithLibdeflate ? ['libdeflate', 'zlib'] : ['zlib'];
