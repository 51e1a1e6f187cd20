/** The data that a sweep hashes. Its description goes into saved runs, so it names no path. */
import { open, stat } from 'node:fs/promises';
import type { Messages } from '../../native/timing.ts';
import { crowdedBlocks } from '../../solver/index.ts';
import { describeError, UserError } from '../errors.ts';
import { isRepository, sampleObjects } from '../repository/sample.ts';
import type { WorkloadSummary } from '../runs/schema.ts';
import { countBlocks, cut, describeSize, randomData, repeat } from './messages.ts';
import { MIB, type WorkloadChoice } from './options.ts';

/** Enough blocks that a branch predictor cannot learn which of them enter the tail. */
export const DISTINCT_BYTES = 4 * MIB;
const CROWDED_MESSAGE_BYTES = 64 * 1024;
/** A large file is read at this many places, since its start is seldom typical of it. */
const FILE_PIECES = 64;

export interface Workload {
  readonly messages: Messages;
  readonly summary: WorkloadSummary;
  readonly warnings: readonly string[];
}

function toWorkload(kind: WorkloadSummary['kind'], description: string, given: Messages): Workload {
  const bytes = given.data.length;
  const blocks = countBlocks(given);
  const messages = given.lengths.length;
  const messageBytes = Math.round(bytes / messages);
  const summary = { kind, description, bytes, messages, messageBytes, blocks };
  const times = Math.ceil(DISTINCT_BYTES / (blocks * 64));
  if (times === 1) return { summary, messages: given, warnings: [] };
  const warning = `The workload is under ${describeSize(DISTINCT_BYTES)}, so it was repeated. The CPU can learn its branches, which flatters low budgets.`;
  return { summary, messages: repeat(given, times), warnings: [warning] };
}

function randomWorkload(messageBytes: number): Workload {
  const data = randomData(Math.ceil(DISTINCT_BYTES / messageBytes) * messageBytes);
  const description = `random data in ${describeSize(messageBytes)} messages`;
  return toWorkload('random', description, cut(data, messageBytes));
}

function crowdedWorkload(): Workload {
  const data = crowdedBlocks(DISTINCT_BYTES / 64, 1);
  return toWorkload('crowded', 'crowded blocks', cut(data, CROWDED_MESSAGE_BYTES));
}

async function sampleFile(path: string, size: number): Promise<Uint8Array> {
  const pieces = size > DISTINCT_BYTES ? FILE_PIECES : 1;
  const data = new Uint8Array(DISTINCT_BYTES);
  const file = await open(path);
  try {
    let filled = 0;
    for (let piece = 0; piece < pieces; piece++) {
      // Whole blocks only: what a block does depends on where its boundaries fall.
      const position = Math.floor((size / 64 / pieces) * piece) * 64;
      filled += (await file.read(data, filled, data.length / pieces, position)).bytesRead;
    }
    return data.subarray(0, filled);
  } finally {
    await file.close();
  }
}

async function pathWorkload(path: string, signal: AbortSignal): Promise<Workload> {
  const refuse = (cause: string): never => {
    throw new UserError(`cannot tune on ${path}: ${cause}; give a file or a git repository`);
  };
  const unreadable = (error: unknown): never => refuse(describeError(error));
  const stats = await stat(path).catch(unreadable);
  // Opening a pipe would block, so this comes before anything looks inside.
  if (!stats.isFile() && !stats.isDirectory()) refuse('it is a device, pipe or socket');

  if (await isRepository(path)) {
    const { data, lengths } = await sampleObjects(path, { bytes: DISTINCT_BYTES, signal });
    const description = `${lengths.length} of a repository's objects`;
    return toWorkload('repository', description, { data, lengths: Uint32Array.from(lengths) });
  }
  if (stats.isDirectory()) refuse('it is a folder with no repository');
  const data = await sampleFile(path, stats.size).catch(unreadable);
  if (data.length === 0) refuse('it is empty');
  const description = `a file of ${describeSize(stats.size || data.length)}`;
  return toWorkload('file', description, cut(data, MIB));
}

export async function loadWorkload(choice: WorkloadChoice, signal: AbortSignal): Promise<Workload> {
  if (choice.kind === 'random') return randomWorkload(choice.messageBytes);
  return choice.kind === 'crowded' ? crowdedWorkload() : pathWorkload(choice.path, signal);
}
