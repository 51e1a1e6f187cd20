/** A pack that arrives on a stream. git/receiving/reception.h says what each of these means. */
import {
  type Checked,
  gitAddon,
  type Holdings,
  type ObjectFormat,
  type ReaderSettings,
} from './git.ts';

export interface Delivery {
  readonly input: number;
  readonly path: string;
  readonly format: ObjectFormat;
  readonly version: number;
  readonly count: number;
  readonly maxInputSize: number;
  readonly bigFileThreshold: number;
  readonly fixThin: boolean;
  readonly promisor: boolean;
  readonly parses: boolean;
  readonly checksLinks: boolean;
  readonly checksSpelling: boolean;
}

export interface Completed extends Checked {
  /** The pack's checksum, in hex. */
  readonly name: string;
  readonly bases: number;
  /** A line "ID TYPE" for each object that the repository must hold. */
  readonly outside: string;
}

/** Each of the two steps runs once, off the JavaScript thread. Any finding ends the work. */
export interface Receiver {
  receive(): Promise<Checked>;
  /** The last three are files to create. */
  complete(holdings: Holdings, index: string, reverse: string, doubts: string): Promise<Completed>;
  receiving(): { done: number; total: number; bytes: number };
  resolving(): { done: number; total: number };
  /** Between steps. What was read is the file from its header to `end`, and then `tail`. */
  kept(): { isInputUnmoved: boolean; end: number; tail: Buffer };
  cancel(): void;
  /** Frees its memory and closes its files. */
  release(): void;
}

interface Addon {
  PackReceiver: new (settings: ReaderSettings, delivery: Delivery) => Receiver;
}

/** Creates the file at `delivery.path`, and reads nothing yet. */
export const createReceiver = (settings: ReaderSettings, delivery: Delivery): Receiver =>
  new (gitAddon('standing in for git') as unknown as Addon).PackReceiver(settings, delivery);
