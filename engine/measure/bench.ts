/** Throughput by message size: each pair's best kernel, against plain SHA-1 and its successors. */
import type { JobContext } from '../api/job.ts';
import { compiledKernels, findKernel } from '../kernels.ts';
import { benchCommand } from '../runs/command.ts';
import { bestOf, pairsOf } from '../runs/meaning/index.ts';
import type { BenchRun, Row, Subject, TuneRun } from '../runs/schema.ts';
import { cut, cutRagged, randomData } from './messages.ts';
import { type BenchOptions, type MeasureProgress, MIB } from './options.ts';
import { byShortestNames, type ReadyRival } from './outside/rivals.ts';
import { inWorkshop } from './outside/workshop.ts';
import { rounds, shuffled } from './rounds.ts';
import { failuresOf, newSeries, SAMPLE_SECONDS, Sampler, type Series } from './sampler.ts';
import { measureNoise, noiseWarnings, rounded, summarize } from './statistics.ts';
import { type Contestant, contestants } from './subjects.ts';
import { sweep } from './sweep.ts';
import { DISTINCT_BYTES } from './workload.ts';

const SIZES = [16, 64, 128, 1024, 4096, 16 * 1024, 64 * 1024, MIB];
export const BENCH_SECONDS = { quick: 15, thorough: 60 };
/** The parts of the time that go to finding each pair's best budget, and then to the rows. */
const SHARES = { one: 0.3, many: 0.1, rows: 0.6 };
/** Budgets are chosen at a size in the middle of the range. */
const SEARCH_WORKLOAD = { kind: 'random', messageBytes: 16 * 1024 } as const;
const PASSES_A_ROUND = 2;
/** The bytes of a pilot sample, which is enough to tell roughly how fast a cell is. */
const PILOT_BYTES = 32 * 1024;
/** A wide kernel's sample has at least this many messages for each lane. */
const MESSAGES_A_LANE = 4;

type Context = JobContext<MeasureProgress<BenchRun>>;

/** One contestant at one message size. */
interface Cell extends Series {
  readonly subject: Subject;
  readonly size: number;
  /** How many bytes make a sample, unless `fewestBytes` is more. */
  bytes: number;
}

const fewestBytes = ({ subject, size }: Cell): number =>
  subject.many ? size * MESSAGES_A_LANE * findKernel(subject.name).width : size;

/** Gives each contestant a cell at each size. They take stretch after stretch of random data, so no sample repeats the last. */
function cellsOf(all: readonly Contestant[]): Cell[] {
  const cells = all.flatMap(({ subject, code }) =>
    SIZES.map((size): Cell => ({ ...newSeries(code), subject, size, bytes: PILOT_BYTES })),
  );
  const data = randomData(Math.max(DISTINCT_BYTES, ...cells.map(fewestBytes)));
  let offset = 0;
  for (const cell of cells) {
    cell.next = () => {
      const bytes = Math.max(cell.bytes, fewestBytes(cell));
      // Samples wrap at DISTINCT_BYTES to stay in the cache. Only a larger sample reads beyond that.
      if (offset + bytes > DISTINCT_BYTES) offset = 0;
      const stretch = data.subarray(offset, (offset += bytes));
      return (cell.subject.many ? cutRagged : cut)(stretch, cell.size);
    };
  }
  return cells;
}

/** Sets a cell's sample length from its pilot samples, since speeds differ a thousandfold. */
function calibrate(cell: Cell): void {
  const mibPerSec = Math.max(0, ...cell.samples.splice(0));
  const bytes = Math.min(mibPerSec * MIB * SAMPLE_SECONDS, DISTINCT_BYTES);
  cell.bytes = Math.ceil(bytes / cell.size) * cell.size;
}

const bestOfEachPair = (run: TuneRun): string[] =>
  pairsOf(run).flatMap((pair) => bestOf(run, pair)?.kernel ?? []);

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

const secondsOf = ({ seconds, effort }: BenchOptions): number => seconds ?? BENCH_SECONDS[effort];

/** Finds each pair's best budget, and then times those kernels afresh, so that lucky samples do not bias the rows. */
async function benchWith(
  rivals: readonly ReadyRival[],
  options: BenchOptions,
  { signal, progress }: Context,
): Promise<BenchRun> {
  const total = secondsOf(options);
  const command = benchCommand({ ...options, rivals: await byShortestNames(options.rivals) });
  const failures = failuresOf(rivals);
  const sound = ({ subject }: { subject: Subject }): boolean =>
    !failures.some(({ name }) => name === subject.name);
  let all: Contestant[] = [];
  let cells: Cell[] = [];

  const toRun = (search: TuneRun): BenchRun => {
    const rows = toRows(cells.filter(sound));
    const noise = rows.length > 0 ? measureNoise(rows, search.noise.waiting) : search.noise;
    const raced = rivals.flatMap(({ name, detects }) => {
      const row = rows.find((at) => at.name === name && at.size === SEARCH_WORKLOAD.messageBytes);
      return row ? [{ name, detects, ...summarize(row.samples) }] : [];
    });
    return {
      ...search,
      kind: 'bench',
      command,
      cancelled: signal.aborted,
      noise,
      warnings: noiseWarnings(noise),
      ...(failures.length > 0 && { failures }),
      ...(rivals.length > 0 && { rivals: raced }),
      subjects: all.filter(sound).map(({ subject }) => subject),
      rows,
    };
  };
  /** Reports the pace of one phase, which starts when `before` of the whole is done. */
  const report = (before: number, share: number, update: MeasureProgress<TuneRun>): void =>
    progress({
      fraction: before + update.fraction * share,
      secondsLeft: update.secondsLeft + (1 - before - share) * total,
      run: update.run && toRun(update.run),
    });

  const common = { effort: options.effort, name: options.name, workload: SEARCH_WORKLOAD };
  const search = await sweep(
    { ...common, seconds: total * SHARES.one },
    { signal, progress: (update) => report(0, SHARES.one, update) },
  );
  const kernels = compiledKernels()
    .filter(({ width, supported }) => width > 1 && supported)
    .map(({ id }) => id);
  const searchMany = () =>
    sweep(
      { ...common, many: true, kernels, seconds: total * SHARES.many },
      { signal, progress: (update) => report(SHARES.one, SHARES.many, { ...update, run: search }) },
    ).then(bestOfEachPair, (error: unknown) => (signal.aborted ? [] : Promise.reject(error)));
  const wide = kernels.length > 0 ? await searchMany() : [];
  if (signal.aborted) return toRun(search);

  all = contestants([...wide, ...bestOfEachPair(search)], rivals);
  cells = cellsOf(all.filter((each) => each.subject.available && sound(each)));
  // Each size has its own sampler, so that a ratio is of samples that were close in time.
  const ofSize = (size: number): Cell[] => cells.filter((cell) => cell.size === size);
  const samplers = SIZES.map((size) => new Sampler(ofSize(size), undefined, signal));
  let passes = 0;
  const timeRound = async (): Promise<void> => {
    for (const last = passes + PASSES_A_ROUND; passes < last; passes++) {
      for (const sampler of shuffled(samplers)) {
        await sampler.timeRound(passes);
        // A rival that fails at one size is dropped from all.
        const { subject, fault } = cells.find((cell) => cell.fault && sound(cell)) ?? {};
        if (!subject || !fault) continue;
        failures.push({ name: subject.name, reason: fault });
        for (const cell of cells) if (cell.subject === subject) cell.fault = fault;
      }
    }
  };
  await timeRound();
  cells.forEach(calibrate);
  for await (const pace of rounds(total * SHARES.rows, signal, timeRound)) {
    report(1 - SHARES.rows, SHARES.rows, { ...pace, run: search });
  }
  return toRun(search);
}

export const bench = (options: BenchOptions, context: Context): Promise<BenchRun> =>
  inWorkshop({}, secondsOf(options), context, async (workshop) =>
    benchWith(await workshop.rivals(options.rivals), options, context),
  );
