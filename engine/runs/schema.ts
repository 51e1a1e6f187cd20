/** The schema of a saved run. It describes a machine, but holds no user name, host name or path. */
import { z } from 'zod';
import { ISAS, LANGUAGES, parseKernelId } from '../../solver/kernel-id.ts';
import { MOST_GROUPS } from '../../solver/plan-check.ts';
import { listOf } from '../json.ts';

export const RUN_FORMAT = 'sha1scope-run';
/** If a change would make old files fail, raise this, add an upgrade to read.ts, and add a file to the tests' fixtures. */
export const RUN_VERSION = 1;
const MOST_TEXT = 500;

const text = z.string().max(MOST_TEXT);
const count = z.int().nonnegative();
const rate = z.number().min(0).max(1);
const speed = z.number().positive();
const nanoseconds = z.number().nonnegative();
const kernel = z.string().refine((id) => parseKernelId(id)?.budget !== undefined, {
  error: 'expected a kernel id like shani+sse2@32',
});

export const runName = z.string().trim().min(1).max(120);

const throughput = z.object({
  /** The median of the samples. */
  mibPerSec: speed,
  /** The median's 95% interval, if there are samples enough for one. */
  interval: z.tuple([speed, speed]).nullable(),
  /** MiB/s, in the order of timing. Kernels near the lead have many more than the rest. */
  samples: listOf(speed, 10_000, 1),
});

const machine = z.object({
  cpu: text,
  /** Such as "family 26 model 2". A virtual machine may call every generation "AMD EPYC". */
  cpuModel: text.optional(),
  architecture: text,
  platform: text,
  cores: count,
  features: listOf(text, 200),
  /** The compiler of the timed kernels. If the user named it, it has their flags, and `shippedCompiler` is the app's. */
  compiler: text,
  shippedCompiler: text.optional(),
  /** Whose `crypto` the benchmark's other hash functions come from. */
  runtime: text,
  /** No such CPU was timed: each speed is one figure from a model of it, with no interval. */
  simulated: z.boolean().optional(),
});

const workload = z.object({
  kind: z.enum(['random', 'crowded', 'file', 'repository']),
  /** In words, such as "random data in 1 MiB messages". */
  description: text,
  /** Whether the kernels got the messages together. */
  many: z.boolean().optional(),
  /** Distinct bytes. */
  bytes: count,
  messages: count,
  /** The mean, where lengths differ. */
  messageBytes: count,
  /** The blocks, with padding, which are the sample size behind `tailEntryCounted`. */
  blocks: count,
});

const bit = z.tuple([count, count]);
const condition = z.object({ a: bit, b: bit, xor: z.literal([0, 1]), dvs: listOf(text, 32) });

const stages = z.object({
  compress: nanoseconds,
  prefix: nanoseconds,
  tail: nanoseconds,
  recompress: nanoseconds,
});

const point = z
  .object({
    kernel,
    isa: z.enum(ISAS),
    budget: count,
    /** What the solver expects of random data. */
    tailEntryPredicted: rate,
    tailEntryCounted: rate,
    ...throughput.shape,
    /** The time of each stage for one block. They add up to the time that `mibPerSec` gives. */
    stages: stages.optional(),
    /** A stage that is shorter than this cannot be told from nothing. */
    stageNoise: nanoseconds.optional(),
    /** For each block: what one more group adds to the prefix, and takes from the later stages. */
    nextGroup: z.object({ costs: nanoseconds, saves: nanoseconds }).optional(),
    /** With the user's compiler: the same kernel as the app ships it, in the same rounds. */
    shipped: throughput.optional(),
    /** A plan of the user's, under its name. Its kernel's id may be a shipped kernel's too. */
    name: runName.optional(),
    plan: z
      .object({ isa: z.enum(ISAS), groups: listOf(listOf(condition.nullable(), 16), MOST_GROUPS) })
      .optional(),
  })
  .refine((at) => at.kernel.endsWith(`+${at.isa}@${at.budget}`), {
    error: 'expected the ISA and budget of its kernel',
  });

const rival = z.object({
  name: text,
  /** Whether it flags SHAttered. */
  detects: z.boolean(),
  ...throughput.shape,
});

const tuneRun = z.object({
  format: z.literal(RUN_FORMAT),
  version: z.literal(RUN_VERSION),
  kind: z.literal('tune'),
  name: runName,
  /** Tools that parse dates, as PowerShell does, write them back in local time. */
  createdAt: z.iso.datetime({ offset: true }).overwrite((time) => new Date(time).toJSON() ?? time),
  productVersion: text,
  /** The command line that repeats it, with base names in place of paths. */
  command: z.string().max(20_000),
  effort: z.enum(['quick', 'thorough']),
  cancelled: z.boolean(),
  /** The language of the timed kernels, if it is not C. */
  lang: z.enum(LANGUAGES).optional(),
  machine,
  workload,
  noise: z.object({
    level: z.enum(['low', 'moderate', 'high', 'unknown']),
    /** How far a typical sample strays from its kernel's median, as a fraction. */
    spread: z.number().nonnegative(),
    /** The share of the time in which other work had the core. Samples leave that time out. */
    waiting: rate,
  }),
  /** Sentences to show with the result, such as the warning of a noisy machine. */
  warnings: listOf(text, 200),
  /** What was to be timed, but crashed, hung or failed its self-test. */
  failures: listOf(z.object({ name: text, reason: text }), 2_000).optional(),
  /** Plain SHA-1, one message at a time. */
  plain: throughput,
  /** The default kernel for many messages, with no detection. */
  plainMany: throughput.optional(),
  points: listOf(point, 2_000, 1),
  rivals: listOf(rival, 200).optional(),
  /**
   * The plateau holds every kernel within noise of the fastest, the recommended one included. A
   * user's plan is neither. Null until every kernel has an interval.
   */
  recommended: z.object({ kernel, plateau: listOf(kernel, 2_000) }).nullable(),
});

const subject = z.object({
  name: text,
  family: z.enum(['plain', 'kernel', 'no-filter', 'runtime', 'rival']),
  /** False for a hash function that the runtime lacks. It then has no rows. */
  available: z.boolean(),
  resistsLengthExtension: z.enum(['yes', 'partly', 'no']),
  /** For a kernel that gets messages together, of ragged lengths about each size. */
  many: z.boolean().optional(),
  /** For a rival. */
  detects: z.boolean().optional(),
});

const row = z.object({
  name: text,
  size: count,
  ofPlain: speed,
  /** Whether each message also paid for a call from JavaScript. */
  callOverhead: z.boolean(),
  ...throughput.shape,
});

/** A benchmark. Its points are the short sweep that found each pair's best budget for one message. */
const benchRun = tuneRun.extend({
  kind: z.literal('bench'),
  subjects: listOf(subject, 200),
  rows: listOf(row, 2_000),
});

export const runSchema = z.discriminatedUnion('kind', [tuneRun, benchRun]);

export type Run = z.output<typeof runSchema>;
export type TuneRun = z.output<typeof tuneRun>;
export type BenchRun = z.output<typeof benchRun>;
export type Machine = z.output<typeof machine>;
export type WorkloadSummary = z.output<typeof workload>;
export type Throughput = z.output<typeof throughput>;
export type Point = z.output<typeof point>;
export type Stages = z.output<typeof stages>;
export type Failure = NonNullable<TuneRun['failures']>[number];
export type Noise = TuneRun['noise'];
export type Subject = z.output<typeof subject>;
export type Row = z.output<typeof row>;
