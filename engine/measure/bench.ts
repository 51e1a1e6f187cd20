/** Throughput by message size: each pair's best kernel, against plain SHA-1 and its successors. */
import type { Messages } from '../../native/timing.ts';
import { pairId } from '../../solver/kernel-id.ts';
import type { JobContext } from '../api/job.ts';
import { findKernel } from '../kernels.ts';
import type { BenchRun, Row, TuneRun } from '../runs/schema.ts';
import { byPair } from './candidates.ts';
import { cut, randomData } from './messages.ts';
import { type BenchOptions, type MeasureProgress, MIB, type SweepOptions } from './options.ts';
import { recommend } from './recommend.ts';
import { rounds, shuffled } from './rounds.ts';
import { SAMPLE_SECONDS } from './sampler.ts';
import { measureNoise, noiseWarnings, rounded, summarize } from './statistics.ts';
import { type Contestant, contestants } from './subjects.ts';
import { sweep } from './sweep.ts';
import { DISTINCT_BYTES } from './workload.ts';

const SIZES = [16, 64, 128, 1024, 4096, 16 * 1024, 64 * 1024, MIB];
export const BENCH_SECONDS = { quick: 15, thorough: 60 };
/** The part of the time that goes to finding each pair's best budget. */
const SEARCH_SHARE = 0.4;
/** Budgets are chosen at a size in the middle of the range. */
const SEARCH_MESSAGE_BYTES = 16 * 1024;
const PASSES_A_ROUND = 4;

/** One contestant at one message size. */
interface Cell extends Contestant {
  readonly size: number;
  readonly samples: number[];
  /** How many bytes make a sample. Unknown until the cell has warmed up. */
  bytes?: number;
}

/** Hands out stretch after stretch of random data, so that no sample repeats the last one's. */
function messageSource(): (size: number, bytes: number) => Messages {
  const data = randomData(DISTINCT_BYTES);
  let offset = 0;
  return (size, bytes) => {
    if (offset + bytes > data.length) offset = 0;
    return cut(data.subarray(offset, (offset += bytes)), size);
  };
}

/** Speeds differ a thousandfold, so a cell's first sample grows until it is long enough. */
async function calibrate(
  cell: Cell,
  time: (bytes: number) => Promise<number | undefined>,
): Promise<number> {
  // A pass that was interrupted would look long enough, so it takes two.
  const long = async (bytes: number): Promise<boolean> =>
    ((await time(bytes)) ?? Infinity) >= SAMPLE_SECONDS;
  let bytes = cell.size;
  while (bytes < DISTINCT_BYTES && !((await long(bytes)) && (await long(bytes)))) bytes *= 2;
  return bytes;
}

/** What `tune` would recommend from each pair alone, fastest first. */
function bestOfEachPair({ points }: TuneRun): string[] {
  const best = byPair(points.map((point) => findKernel(point.kernel))).map((pair) => {
    const curve = points.filter((point) => pair.some(({ id }) => id === point.kernel));
    return recommend(curve, findKernel(pairId(pair[0]!)).id).kernel;
  });
  return points
    .filter((point) => best.includes(point.kernel))
    .sort((a, b) => b.mibPerSec - a.mibPerSec)
    .map((point) => point.kernel);
}

function toRows(cells: readonly Cell[]): Row[] {
  const timed = cells.filter(({ samples }) => samples.length > 0);
  return timed.flatMap(({ subject, size, samples }) => {
    const plain = timed.find((cell) => cell.subject.family === 'plain' && cell.size === size);
    if (!plain) return [];
    const throughput = summarize(samples);
    const ofPlain = rounded(throughput.mibPerSec / summarize(plain.samples).mibPerSec);
    const callOverhead = subject.family === 'runtime';
    return [{ name: subject.name, size, ofPlain, callOverhead, ...throughput }];
  });
}

function toBenchRun(search: TuneRun, cells: readonly Cell[], all: Contestant[]): BenchRun {
  const rows = toRows(cells);
  const noise = rows.length > 0 ? measureNoise(rows, search.noise.waiting) : search.noise;
  const subjects = all.map(({ subject }) => subject);
  return { ...search, kind: 'bench', noise, warnings: noiseWarnings(noise), subjects, rows };
}

export function estimateBench({ seconds, effort }: BenchOptions): number {
  return seconds ?? BENCH_SECONDS[effort];
}

/** The winners are timed afresh for the rows, so the luck that made them win is not in those. */
export async function bench(
  options: BenchOptions,
  { signal, progress }: JobContext<MeasureProgress<BenchRun>>,
): Promise<BenchRun> {
  const rowSeconds = estimateBench(options) * (1 - SEARCH_SHARE);
  const searchOptions: SweepOptions = {
    ...options,
    seconds: estimateBench(options) * SEARCH_SHARE,
    workload: { kind: 'random', messageBytes: SEARCH_MESSAGE_BYTES },
  };
  const search = await sweep(searchOptions, {
    signal,
    progress: ({ fraction, secondsLeft, run }) =>
      progress({
        fraction: fraction * SEARCH_SHARE,
        secondsLeft: secondsLeft + rowSeconds,
        run: toBenchRun(run, [], []),
      }),
  });
  if (search.cancelled) return toBenchRun(search, [], []);

  const all = contestants(bestOfEachPair(search));
  const cells = all
    .filter(({ subject }) => subject.available)
    .flatMap((contestant) => SIZES.map((size): Cell => ({ ...contestant, size, samples: [] })));
  const nextMessages = messageSource();
  // Cells of one size stay together, so that a ratio is of samples that were close in time.
  const pass = (): Cell[] =>
    shuffled(SIZES).flatMap((size) => shuffled(cells.filter((cell) => cell.size === size)));
  const timeRound = async (): Promise<void> => {
    for (const cell of Array.from({ length: PASSES_A_ROUND }, pass).flat()) {
      const time = (bytes: number) => cell.time(nextMessages(cell.size, bytes), signal);
      cell.bytes ??= await calibrate(cell, time);
      const seconds = await time(cell.bytes);
      if (seconds === undefined) return;
      cell.samples.push(cell.bytes / MIB / seconds);
    }
  };
  for await (const { fraction, secondsLeft } of rounds(rowSeconds, signal, timeRound)) {
    const run = toBenchRun(search, cells, all);
    progress({ fraction: SEARCH_SHARE + fraction * (1 - SEARCH_SHARE), secondsLeft, run });
  }
  return { ...toBenchRun(search, cells, all), cancelled: signal.aborted };
}
