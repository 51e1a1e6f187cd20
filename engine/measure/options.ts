/** What a front end can ask of a sweep, and what it hears back meanwhile. */
import { z } from 'zod';
import { COMPRESSIONS, ISAS, type Language, LANGUAGES } from '../../solver/kernel-id.ts';
import { type Run, runName } from '../runs/schema.ts';

export const MIB = 1 << 20;
export const MESSAGE_BYTES = {
  min: 16,
  one: { max: 4 * MIB, default: MIB },
  many: { max: MIB, default: 16 * 1024 },
};
export const MOST_PLANS = 8;
export const MOST_RIVALS = 16;

const workloadChoice = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('random'),
    messageBytes: z.int().min(MESSAGE_BYTES.min).max(MESSAGE_BYTES.one.max).optional(),
  }),
  z.object({ kind: z.literal('crowded') }),
  /** A repository, or any other file. */
  z.object({ kind: z.literal('path'), path: z.string().min(1) }),
]);

const planChoice = z.object({
  name: runName,
  /** The plan's document, which is left to the solver to validate. */
  plan: z.unknown(),
  /** Its file's base name, for the command that repeats the run. By default NAME.json. */
  file: z.string().max(255).optional(),
  /** The compression to run it with, in place of the default kernel's. */
  compress: z.enum(COMPRESSIONS).optional(),
});

/** The command and the flags are split into words as by a shell. */
const compilerChoice = z.object({
  lang: z.enum(LANGUAGES).optional(),
  command: z.string().max(2000).optional(),
  flags: z.string().max(2000).optional(),
});

export const benchOptions = z.object({
  effort: z.enum(['quick', 'thorough']).default('quick'),
  /** How long to keep adding rounds, in place of the effort's own time. */
  seconds: z.number().min(0).max(3600).optional(),
  name: runName.optional(),
  /** Shared libraries, or folders that hold the reference library's sources. */
  rivals: z.array(z.string().min(1)).max(MOST_RIVALS).optional(),
});

export const sweepOptions = benchOptions.extend({
  workload: workloadChoice.prefault({ kind: 'random' }),
  /** Whether kernels get the messages together. If left out, they do for a repository. */
  many: z.boolean().optional(),
  stages: z.boolean().optional(),
  isa: z.enum(ISAS).optional(),
  compress: z.enum(COMPRESSIONS).optional(),
  /** Just these, in place of the effort's own choice. */
  kernels: z.array(z.string()).min(1).optional(),
  /** These as well, and with as many samples as the leaders get. */
  also: z.array(z.string()).optional(),
  plans: z.array(planChoice).max(MOST_PLANS).optional(),
  /** Builds every kernel anew, and the plans too. */
  compiler: compilerChoice.optional(),
});

export type PlanChoice = z.output<typeof planChoice>;
export type CompilerChoice = z.output<typeof compilerChoice>;
export type WorkloadChoice = z.output<typeof workloadChoice>;
export type BenchOptions = z.output<typeof benchOptions>;
export type SweepOptions = z.output<typeof sweepOptions>;

export const languageOf = ({ compiler }: Pick<SweepOptions, 'compiler'>): Language =>
  compiler?.lang ?? 'c';

export interface MeasureProgress<Result extends Run> {
  /** From 0 to 1. */
  readonly fraction: number;
  readonly secondsLeft: number;
  /** What is being done before the timing starts. */
  readonly step?: 'Compiling';
  /** How long that has taken so far. */
  readonly stepSeconds?: number;
  /** Everything measured so far, once there is anything. */
  readonly run?: Result;
}
