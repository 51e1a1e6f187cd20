/** Receives a pack that arrives on a stream. git/receiving/reception.h explains each field and step. */
import {
  type Checked,
  gitAddon,
  type Holdings,
  type NewIndex,
  type ObjectFormat,
  type ReaderSettings,
} from './git.ts';

export interface Delivery {
  readonly path: string;
  readonly bell: number;
  readonly format: ObjectFormat;
  readonly version: number;
  readonly count: number;
  readonly bigFileThreshold: number;
  readonly fixThin: boolean;
  readonly promisor: boolean;
  readonly parses: boolean;
  readonly checksLinks: boolean;
  readonly checksSpelling: boolean;
  readonly shallow: readonly string[];
}

/** How far a step has come. */
export type Reading = [done: number, total: number, bytes?: number];

interface Completed extends Checked {
  /** The pack's checksum, in hex. */
  readonly name: string;
  readonly bases: number;
  /** A line "ID TYPE" for each object that the repository must hold. */
  readonly outside: string;
}

/** The steps run one after another, off the JavaScript thread. Any finding ends the work. */
export interface Receiver {
  /** Gives the pack's size, which the file may exceed. */
  receive(): Promise<Checked & { size: number }>;
  /** Resolves the deltas, and creates the index and the rehearsal's pack. */
  complete(holdings: Holdings, index: NewIndex, rehearsal: string): Promise<Completed>;
  /** Writes the rehearsal's pack anew, if the ids that git has mentioned call for that. */
  revise(mentioned: readonly string[]): Promise<Checked & { isRevised: boolean }>;
  receiving(): Reading;
  resolving(): Reading;
}

/** Opens the file at `delivery.path`, and reads nothing yet. */
export const createReceiver = (settings: ReaderSettings, delivery: Delivery): Receiver =>
  new (gitAddon('standing in for git').PackReceiver)(settings, delivery);
