/**
 * `git index-pack --stdin`, done by us. Start reading this folder here.
 *
 * We only ever accept a pack. Every byte that is read is kept, and on any doubt the real git gets
 * them all, so that its verdict and its words stand. The one thing that we refuse is an attack.
 */
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { writeSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import type { Checked } from '../../native/git.ts';
import { mayHaveLostBytes } from '../../native/path-bytes.ts';
import { createReceiver, type Receiver } from '../../native/receiver.ts';
import { describeError, errorCode } from '../errors.ts';
import { type FileHandle, open, rm, writeFileSync } from '../file-system.ts';
import { MOST_THREADS, readerSettings, type VerifyOptions } from '../repository/options.ts';
import {
  confirmHeld,
  type Destination,
  findDestination,
  listHoldings,
  parsesObjects,
} from './destination.ts';
import { Doubt, type Flags, parseFlags, REPORT_END } from './flags.ts';
import { install } from './install.ts';
import { metered } from './meter.ts';
import { type Call, handOver } from './real-git.ts';
import { Trial } from './trial.ts';

/** A line of the log. */
export interface Outcome {
  readonly by: 'sha1scope' | 'git';
  readonly objects?: number;
  readonly reason?: string;
  /** The exit code. None if the input is unread, and the caller is to run git on it. */
  readonly status?: number;
}

class Attack extends Error {}
const ATTACK_STATUS = 3;
const HEADER_BYTES = 12;

/** Another process may have made the descriptor one that does not wait. */
function writeAll(descriptor: number, data: string | Uint8Array): void {
  for (let rest = Buffer.from(data); rest.length > 0;) {
    try {
      rest = rest.subarray(writeSync(descriptor, rest));
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') throw error;
    }
  }
}

/** One pack, from its first byte to its place in the repository. */
class Reception {
  readonly #call: Call;
  readonly #flags: Flags;
  readonly #destination: Destination;
  readonly #path: string;
  readonly #trial: Trial;
  readonly #receiver: Receiver;
  #hasEnded = false;

  constructor(call: Call, flags: Flags, destination: Destination, options: VerifyOptions) {
    [this.#call, this.#flags, this.#destination] = [call, flags, destination];
    // `git prune` clears away what has such a name, should we be killed.
    const folder = join(destination.objects, 'pack');
    this.#path = join(folder, `tmp_pack_${randomUUID()}`);
    this.#trial = new Trial(join(folder, `tmp_trial_${randomUUID()}`));
    const threads = Math.min(destination.threads, MOST_THREADS) || undefined;
    this.#receiver = createReceiver(
      { ...readerSettings({ threads, ...options }), scratchDirectory: folder },
      {
        ...flags,
        input: call.input,
        path: this.#path,
        format: destination.format,
        parses: parsesObjects(flags),
        bigFileThreshold: destination.bigFileThreshold,
      },
    );
  }

  async conclude(): Promise<Outcome> {
    const objects = this.#flags.count;
    const cancel = (): void => this.#receiver.cancel();
    this.#call.signal?.addEventListener('abort', cancel);
    let file: FileHandle | undefined;
    try {
      let accepted: { report: Buffer; status: number };
      try {
        file = await open(this.#path);
        accepted = await this.#accept(file);
      } finally {
        await Promise.all([rm(this.#path, { force: true }), this.#trial.remove()]);
      }
      return { by: 'sha1scope', objects, status: this.#report(accepted.report, accepted.status) };
    } catch (error) {
      this.#call.signal?.throwIfAborted();
      const reason = describeError(error);
      if (error instanceof Attack) {
        this.#say(`fatal: sha1scope refuses the pack: ${reason}\n`);
        return { by: 'sha1scope', objects, reason, status: ATTACK_STATUS };
      }
      return { by: 'git', objects, reason, status: await this.#replay(file) };
    } finally {
      this.#call.signal?.removeEventListener('abort', cancel);
      await file?.close();
      if (!this.#call.isLast) this.#receiver.release();
    }
  }

  async #accept(file: FileHandle): Promise<{ report: Buffer; status: number }> {
    const [call, flags, receiver, trial] = [this.#call, this.#flags, this.#receiver, this.#trial];
    call.signal?.throwIfAborted();
    await metered(
      flags.showsReceiving ? this.#say : undefined,
      flags.title,
      () => receiver.receiving(),
      this.#sound(receiver.receive()),
      () => 'done',
    );
    this.#hasEnded = true;
    if (flags.reportsEndOfInput) this.#say('\0');
    // The disk works while the deltas are resolved. A failure is told only once, so it is kept.
    const synced = file.sync();
    synced.catch(() => {});

    const [holdings] = await Promise.all([
      listHoldings(call, this.#destination),
      trial.prepare(this.#path, flags),
    ]);
    const made = { pack: this.#path, rev: trial.ours('rev'), idx: trial.ours('idx') };
    const { name, bases, outside } = await metered(
      flags.showsResolving ? this.#say : undefined,
      'Resolving deltas',
      () => receiver.resolving(),
      this.#sound(receiver.complete(holdings, made.idx, made.rev, trial.doubts)),
      ({ bases }) =>
        bases === 0 ? 'done' : `completed with ${bases} local object${bases === 1 ? '' : 's'}`,
    );
    await confirmHeld(call, outside);
    const pattern = await trial.hold(call, flags, this.#destination.objects);
    await synced;
    if (bases > 0) await file.sync();
    call.signal?.throwIfAborted();

    const stem = join(this.#destination.objects, 'pack', `pack-${name}`);
    const line = `${(await install(stem, made, pattern)) ? 'keep' : 'pack'}\t${name}\n`;
    const report = Buffer.concat([
      Buffer.from(line),
      receiver.kept().tail.subarray(name.length / 2),
    ]);
    return { report, status: Number(flags.reportsLinks && outside !== '') };
  }

  async #sound<Result extends Checked>(task: Promise<Result>): Promise<Result> {
    const result = await task;
    const [gravest] = result.findings;
    if (gravest?.kind === 'collision') {
      throw new Attack(gravest.oid ? `${gravest.oid}: ${gravest.message}` : gravest.message);
    }
    this.#call.signal?.throwIfAborted();
    if (gravest) throw new Doubt(gravest.message);
    return result;
  }

  /** As git's own, these words may find that nobody listens. */
  readonly #say = (text: string): void => {
    try {
      writeAll(this.#call.errors, text);
    } catch {}
  };

  #report(report: Buffer, status: number): number {
    try {
      writeAll(this.#call.output, report);
      return status;
    } catch (error) {
      this.#say(`fatal: sha1scope cannot name the pack: ${describeError(error)}\n`);
      return 128;
    }
  }

  async #replay(file: FileHandle | undefined): Promise<number> {
    const { input, words } = this.#call;
    const hasEnded = this.#hasEnded;
    const call = { ...this.#call, words: words.filter((word) => !hasEnded || word !== REPORT_END) };
    const { isInputUnmoved, end, tail } = this.#receiver.kept();
    if (isInputUnmoved || !file) return handOver(call, input);

    // A sender may never close its end, and only a process can be stopped in the middle of a read.
    const rest = hasEnded ? undefined : spawn('cat', { stdio: [input, 'pipe', 'ignore'] });
    rest?.on('error', () => {});
    // Node discards the output of a child that has ended, unless that has a reader.
    const restOfInput = rest?.stdout?.pipe(new PassThrough());
    async function* bytes(from: FileHandle): AsyncGenerator<Uint8Array> {
      const range = { start: HEADER_BYTES, end: end - 1, autoClose: false };
      if (end > HEADER_BYTES) yield* from.createReadStream(range);
      yield tail;
      if (restOfInput) yield* restOfInput;
    }
    try {
      return await handOver(call, bytes(file));
    } finally {
      rest?.kill();
      rest?.stdout?.destroy();
    }
  }
}

async function decide(call: Call, options: VerifyOptions, onReading: () => void): Promise<Outcome> {
  let flags: Flags | undefined;
  let reception: Reception;
  try {
    // Node could not pass it on to git as it is.
    if (mayHaveLostBytes(JSON.stringify([call.git, call.globals, call.words, call.env]))) {
      throw new Doubt('an argument or a variable is not UTF-8');
    }
    flags = parseFlags(call.words);
    reception = new Reception(call, flags, await findDestination(call, flags), options);
  } catch (error) {
    call.signal?.throwIfAborted();
    return { by: 'git', ...(flags && { objects: flags.count }), reason: describeError(error) };
  }
  onReading();
  return reception.conclude();
}

/** `onReading` is called before the first byte of the input is taken. */
export async function standIn(
  call: Call,
  options: VerifyOptions = {},
  onReading = (): void => {},
): Promise<Outcome> {
  const started = performance.now();
  const outcome = await decide(call, options, onReading);
  const seconds =
    outcome.status === undefined ? undefined : Math.round(performance.now() - started) / 1000;
  try {
    const log = call.env.SHA1SCOPE_GIT_LOG;
    if (log) writeFileSync(log, `${JSON.stringify({ ...outcome, seconds })}\n`, { flag: 'a' });
  } catch {
    // A log that cannot be written must not fail a push.
  }
  return outcome;
}
