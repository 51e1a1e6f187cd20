/** Node's side of the protocol with the launcher. The other side is native/launcher/index-pack.c. */
import { readSync, writeSync } from 'node:fs';
import { pathToBytes } from '../../native/path-bytes.ts';
import { errorCode } from '../errors.ts';

/** The protocol's version, which the launcher passes first. After an upgrade, a folder may still hold an old launcher. */
export const PROTOCOL = 'protocol-2';

/** The messages that Node may send to the launcher. The last three are final. */
type Word =
  | 'alive' // Node has not stalled.
  | 'spool' // PATH: copy the input to this new file.
  | 'ended' // SIZE: the pack has this size; stop copying, and cut the file off there.
  | 'scratch' // PATH: remove this folder at the end.
  | 'keep' // PATH: remove this file unless the pack is accepted.
  | 'accept' // STATUS LINE: the pack is in place; print the line, and exit so.
  | 'refuse' // REASON: the pack is an attack.
  | 'decline'; // REASON: give the input to git.

/** We do not accept this pack, and git is to judge it. The message is the reason, for the log. */
export class Doubt extends Error {}

/** The descriptors that the launcher gives Node. The bell tells the reader when the spool has grown. */
const CONTROL = 3;
export const BELL = 4;
const ERRORS = 5;

const HEARTBEAT_MILLISECONDS = 500;

/** Sends a message, and returns once the launcher has obeyed. After a final word, or if it cannot obey, it kills us. */
export function tell(word: Word, value = ''): void {
  writeSync(CONTROL, pathToBytes(`${word} ${value}\0`));
  // A launcher that was killed can no longer tidy up after us, so nothing more may be done.
  if (readSync(CONTROL, Buffer.alloc(1)) === 0) process.exit(1);
}

/** Writes to git's standard error. A failed write is ignored, as it is in git. */
export function say(words: string | Buffer): void {
  for (let rest = Buffer.from(words); rest.length > 0;) {
    try {
      rest = rest.subarray(writeSync(ERRORS, rest));
    } catch (error) {
      // Another process may have made the descriptor non-blocking.
      if (errorCode(error) !== 'EAGAIN') return;
      tell('alive');
    }
  }
}

/** Starts the heartbeat, without which the launcher would take a long task for a stall. */
export const keepAlive = () => setInterval(tell, HEARTBEAT_MILLISECONDS, 'alive');
