/** The data that a sweep hashes. Its description goes into saved runs, so it names no path. */
import type { Feed, Messages } from '../../native/timing.ts';
import { crowdedBlocks } from '../../solver/index.ts';
import { describeError, UserError } from '../errors.ts';
import { open, stat } from '../file-system.ts';
import { isRepository, sampleObjects } from './repository/sample.ts';
import { formatBytes } from '../runs/meaning/index.ts';
import type { WorkloadSummary } from '../runs/schema.ts';
import { countBlocks, cut, cutRagged, describeSize, randomData, repeat } from './messages.ts';
import { languageOf, MESSAGE_BYTES, MIB, type SweepOptions } from './options.ts';

/** The bytes in a workload: enough blocks that a branch predictor cannot learn which of them enter the tail. */
export const DISTINCT_BYTES = 4 * MIB;
const CROWDED_MESSAGE_BYTES = 64 * 1024;
/** The fewest messages in a workload of many, which fill the widest kernel's lanes several times. */
const FEWEST_OF_MANY = 64;
/** A large file is read at this many places, since its start is seldom typical of it. */
const FILE_PIECES = 64;

export interface Workload {
  readonly messages: Messages;
  readonly summary: WorkloadSummary;
  readonly warnings: readonly string[];
}

type Origin = Pick<WorkloadSummary, 'kind' | 'description'> & { messageBytes?: number };

function toWorkload(origin: Origin, given: Messages, many: boolean): Workload {
  const bytes = given.data.length;
  const blocks = countBlocks(given);
  const messages = given.lengths.length;
  const { kind, description, messageBytes = Math.round(bytes / messages) } = origin;
  const summary = {
    kind,
    description: many ? `${description}, many at once` : description,
    ...(many && { many }),
    bytes,
    messages,
    messageBytes,
    blocks,
  };
  const times = Math.ceil(DISTINCT_BYTES / (blocks * 64));
  if (times === 1) return { summary, messages: given, warnings: [] };
  const warning = `The workload is under ${describeSize(DISTINCT_BYTES)}, so it was repeated. The CPU can learn its branches, which flatters low budgets.`;
  return { summary, messages: repeat(given, times), warnings: [warning] };
}

function randomWorkload(size: number | undefined, many: boolean): Workload {
  const limits = MESSAGE_BYTES[many ? 'many' : 'one'];
  const messageBytes = size ?? limits.default;
  if (messageBytes > limits.max) {
    throw new UserError(
      `many messages are timed at sizes of up to ${describeSize(limits.max)}; give a smaller one`,
    );
  }
  const count = Math.max(Math.ceil(DISTINCT_BYTES / messageBytes), many ? FEWEST_OF_MANY : 1);
  return randomMessages(count, messageBytes, many);
}

export function randomMessages(count: number, messageBytes: number, many: boolean): Workload {
  const messages = (many ? cutRagged : cut)(randomData(count * messageBytes), messageBytes);
  const description = many
    ? `random data in messages of about ${describeSize(messageBytes)}`
    : `random data in ${describeSize(messageBytes)} messages`;
  return toWorkload({ kind: 'random', description, messageBytes }, messages, many);
}

/** Cuts data into messages at block boundaries only, so that the kernels see the same 64-byte blocks. */
function cutBlocks(data: Uint8Array, loneMessageBytes: number, many: boolean): Messages {
  return many ? cutRagged(data, MESSAGE_BYTES.many.default, 64) : cut(data, loneMessageBytes);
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

async function pathWorkload(path: string, many: boolean, signal: AbortSignal): Promise<Workload> {
  const refuse = (cause: string): never => {
    throw new UserError(`cannot tune on ${path}: ${cause}; give a file or a git repository`);
  };
  const unreadable = (error: unknown): never => refuse(describeError(error));
  const stats = await stat(path).catch(unreadable);
  // Opening a pipe would block, so this comes before anything looks inside.
  if (!stats.isFile() && !stats.isDirectory()) refuse('it is a device, pipe or socket');

  if (isRepository(path)) {
    const { data, lengths } = await sampleObjects(path, { bytes: DISTINCT_BYTES, signal });
    const description = `${lengths.length} of a repository's objects`;
    const messages = { data, lengths: Uint32Array.from(lengths) };
    return toWorkload({ kind: 'repository', description }, messages, many);
  }
  if (stats.isDirectory()) refuse('it is a folder with no repository');
  const data = await sampleFile(path, stats.size).catch(unreadable);
  if (data.length === 0) refuse('it is empty');
  const description = `a file of ${formatBytes(stats.size || data.length)}`;
  return toWorkload({ kind: 'file', description }, cutBlocks(data, MIB, many), many);
}

/** Unless told otherwise, a repository is timed as `verify` hashes it: many objects at once. */
export async function wantsMany(options: SweepOptions): Promise<boolean> {
  const { many, workload } = options;
  if (many !== undefined || languageOf(options) !== 'c' || workload.kind !== 'path')
    return many ?? false;
  const stats = await stat(workload.path).catch(() => undefined);
  return Boolean(stats?.isFile() || stats?.isDirectory()) && isRepository(workload.path);
}

/** The way in which the job that this workload stands for hands over its messages. */
export function feedOf({ kind, many }: WorkloadSummary): Feed {
  if (!many) return 'in-turn';
  return kind === 'repository' ? 'sliced' : 'whole';
}

export async function loadWorkload(
  choice: SweepOptions['workload'],
  many: boolean,
  signal: AbortSignal,
): Promise<Workload> {
  if (choice.kind === 'random') return randomWorkload(choice.messageBytes, many);
  if (choice.kind === 'path') return pathWorkload(choice.path, many, signal);
  const messages = cutBlocks(crowdedBlocks(DISTINCT_BYTES / 64, 1), CROWDED_MESSAGE_BYTES, many);
  return toWorkload({ kind: 'crowded', description: 'crowded blocks' }, messages, many);
}
