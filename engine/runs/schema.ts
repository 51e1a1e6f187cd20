/** The saved form of a measurement. It describes a machine, and never says whose or where. */
import { z } from 'zod';
import { ISAS, parseKernelId } from '../../solver/kernel-id.ts';

export const RUN_FORMAT = 'sha1scope-run';
export const RUN_VERSION = 1;

const text = z.string().max(500);
const count = z.int().nonnegative();
const rate = z.number().min(0).max(1);
const speed = z.number().positive();
const kernel = z.string().refine((id) => parseKernelId(id)?.budget !== undefined, {
  error: 'expected a kernel id like shani+sse2@32',
});

export const runName = z.string().trim().min(1).max(120);

const throughput = z.object({
  /** The median of the samples. */
  mibPerSec: speed,
  /** The median's 95% bootstrap interval. */
  interval: z.tuple([speed, speed]),
  /** MiB/s, in run order. Kernels near the lead have many more than the rest. */
  samples: z.array(speed).min(1).max(10_000),
});

const machine = z.object({
  cpu: text,
  architecture: text,
  platform: text,
  cores: count,
  features: z.array(text),
  compiler: text,
  /** Whose `crypto` the benchmark's other hash functions come from. */
  runtime: text,
});

const workload = z.object({
  kind: z.enum(['random', 'crowded', 'file', 'repository']),
  /** In words, such as "random data in 1 MiB messages". */
  description: text,
  /** Distinct bytes. */
  bytes: count,
  messages: count,
  /** The mean, where lengths differ. */
  messageBytes: count,
  /** Padding included: the sample size behind `tailEntryCounted`. */
  blocks: count,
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
  })
  .refine((at) => at.kernel.endsWith(`+${at.isa}@${at.budget}`), {
    error: 'expected the ISA and budget of its kernel',
  });

const tuneRun = z.object({
  format: z.literal(RUN_FORMAT),
  version: z.literal(RUN_VERSION),
  kind: z.literal('tune'),
  name: runName,
  /** Tools that parse dates, as PowerShell does, write them back in local time. */
  createdAt: z.iso.datetime({ offset: true }).overwrite((time) => new Date(time).toJSON() ?? time),
  productVersion: text,
  effort: z.enum(['quick', 'thorough']),
  cancelled: z.boolean(),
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
  warnings: z.array(text),
  plain: throughput,
  points: z.array(point).min(1).max(2_000),
  /** The plateau holds every kernel within noise of the fastest, the recommended one included. */
  recommended: z.object({ kernel, plateau: z.array(kernel) }),
});

const subject = z.object({
  name: text,
  family: z.enum(['plain', 'kernel', 'no-filter', 'runtime']),
  /** False for a hash function that the runtime lacks. It then has no rows. */
  available: z.boolean(),
  resistsLengthExtension: z.enum(['yes', 'partly', 'no']),
});

const row = z.object({
  name: text,
  size: count,
  ofPlain: speed,
  /** Whether each message also paid for a call from JavaScript. */
  callOverhead: z.boolean(),
  ...throughput.shape,
});

/** Its points are the short sweep that found each pair's best budget. */
const benchRun = tuneRun.extend({
  kind: z.literal('bench'),
  subjects: z.array(subject).max(200),
  rows: z.array(row).max(2_000),
});

export const runSchema = z.discriminatedUnion('kind', [tuneRun, benchRun]);

export type Run = z.output<typeof runSchema>;
export type TuneRun = z.output<typeof tuneRun>;
export type BenchRun = z.output<typeof benchRun>;
export type Machine = z.output<typeof machine>;
export type WorkloadSummary = z.output<typeof workload>;
export type Throughput = z.output<typeof throughput>;
export type Point = z.output<typeof point>;
export type Noise = TuneRun['noise'];
export type Subject = z.output<typeof subject>;
export type Row = z.output<typeof row>;
