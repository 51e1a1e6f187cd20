/** What the view shows at one moment, and the facts that its parts read off that. */
import type { JobInput } from '../../engine/api/index.ts';
import type { Differing } from '../../engine/lab/difference.ts';
import type { BlockFacts, Candidate } from '../../engine/lab/inspect.ts';
import type { Framing } from '../../engine/lab/message.ts';
import type { Scan } from '../../engine/lab/scan.ts';
import type { Trace } from '../../engine/lab/trace.ts';
import { range, sum } from '../../solver/bits.ts';
import { counted } from '../kit/format.ts';
import type { StepId } from './story.ts';

const BLOCK_BYTES = 64;
export const PAGE_BLOCKS = 16;

export type Request = JobInput<'lab.open'>;

export interface LabFile extends Scan {
  readonly letter: string;
  readonly source: Request['sources'][number];
}

export interface Opened {
  readonly files: readonly LabFile[];
  readonly reducedRound: boolean;
  readonly differing: Readonly<Record<Framing, Differing>>;
  /** While any byte is flipped, the same files with none. */
  readonly unflipped?: Opened | undefined;
}

export interface Place {
  readonly step: StepId;
  readonly opened: Opened;
  readonly framing: Framing;
  readonly block: number;
  /** The file that detection is shown for, and whose byte the flip key flips. */
  readonly subject: number;
  /** The DV that the reader has chosen to look at. */
  readonly dv?: string | undefined;
  /** Which of SHA-1's 80 steps Inside is at, and how many Recompression has run each way. */
  readonly at?: number | undefined;
  readonly reach?: number | undefined;
}

export interface Scene extends Place {
  /** The first block of the page. */
  readonly from: number;
  /** For each file, those of the page's blocks that it has. */
  readonly page: readonly (readonly BlockFacts[])[];
  /** SHAttered's flagged block, for the step that puts an attack beside any other block. */
  readonly knownAttack?: BlockFacts | undefined;
}

export function traces({ opened, framing }: Place): Trace[] {
  return opened.files.map((file) => file.traces[framing]);
}

/** The number of blocks in the longer file. */
export function blockTotal(place: Place): number {
  return Math.max(...traces(place).map(({ blocks }) => blocks));
}

export function attackedBlocks(place: Place): number[] {
  const blocks = new Set(traces(place).flatMap((trace) => trace.attackedBlocks));
  return [...blocks].sort((a, b) => a - b);
}

export const flipCount = ({ files }: Opened): number => sum(files, (it) => it.source.flips.length);

export function pageIndices({ from, page }: Scene): number[] {
  return range(Math.max(...page.map((blocks) => blocks.length)), from);
}

/** One block of each file; undefined for a file that has ended. */
export function blocksAt(scene: Scene, index = scene.block): (BlockFacts | undefined)[] {
  return scene.page.map((blocks) => blocks[index - scene.from]);
}

/** The block that the reader has chosen, in the file that they have chosen. */
export const chosenBlock = (scene: Scene): BlockFacts | undefined => blocksAt(scene)[scene.subject];

export const chosenFile = ({ opened, subject }: Place): LabFile => opened.files[subject]!;

export function attackIn(block: BlockFacts | undefined): Candidate | undefined {
  return block?.candidates.find(({ attack }) => attack);
}

/** Where in the file a byte of a block is. Negative in a blob's header, past its size in padding. */
export function fileOffset(file: LabFile, framing: Framing, block: number, byte: number): number {
  return block * BLOCK_BYTES + byte - (framing === 'blob' ? file.blobHeader.length : 0);
}

/** Whether there are two files and they agree in something. Undefined for a single file. */
export function agree(
  { files: [a, b] }: Opened,
  value: (file: LabFile) => string,
): boolean | undefined {
  return a && b && value(a) === value(b);
}

export function identical({ opened }: Place): boolean | undefined {
  return agree(opened, (file) => file.sha256);
}

/** What the SHA-1 of the shown framing is called. */
export function digestName({ framing }: Place): string {
  return framing === 'blob' ? 'blob id' : 'SHA-1';
}

/** The DV that the open block was solved for, if it is a witness. */
export function witnessDv({ files: [file] }: Opened): string | undefined {
  return file && 'witness' in file.source.origin ? file.source.origin.witness : undefined;
}

/** Two different files with one SHA-1, in the framing that is shown. */
export function collides(place: Place): boolean {
  const sameSha1 = agree(place.opened, (file) => file.traces[place.framing].digest);
  return Boolean(sameSha1) && !identical(place);
}

export function differingBits(a: string, b: string): number {
  return (BigInt(`0x${a}`) ^ BigInt(`0x${b}`)).toString(2).replaceAll('0', '').length;
}

export const apart = (bits: number): string => (bits ? `${counted(bits, 'bit')} apart` : 'equal');

/** "block 4", "blocks 3 and 4", "blocks 0 to 9" */
export function nameBlocks(blocks: readonly number[]): string {
  const [first = 0] = blocks;
  if (blocks.length > 2 && blocks.every((block, i) => block === first + i)) {
    return `blocks ${first} to ${blocks.at(-1)}`;
  }
  const list = new Intl.ListFormat('en-GB').format(blocks.map(String));
  return `${blocks.length === 1 ? 'block' : 'blocks'} ${list}`;
}
