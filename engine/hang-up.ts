/** How this process survives a closed terminal (SIGHUP) under `nohup`. */
import { closeSync, fstatSync, readFileSync, statSync } from 'node:fs';
import { orElse } from './errors.ts';

/**
 * Closes the terminal's descriptors at exit, for a process that outlives SIGHUP. Otherwise Node tries
 * to restore the terminal's modes, and aborts because the terminal has gone.
 */
export function releaseTerminalAtExit(): void {
  process.once('exit', () => {
    for (const fd of [0, 1, 2]) if (fstatSync(fd).isCharacterDevice()) closeSync(fd);
  });
}

/** Reads the parent's mask of ignored signals, which only Linux shows. SIGHUP is its lowest bit. */
function parentIgnoresHangUp(): boolean {
  const status = orElse('', () => readFileSync(`/proc/${process.ppid}/status`, 'latin1'));
  return /^SigIgn:.*[13579bdf]$/m.test(status);
}

/**
 * Whether this process was started as `nohup` starts one. Node resets an ignored signal before any
 * of our code runs, so only the traces are left. No standard stream is a terminal; and the output
 * goes to a file, or the shell has named nohup, or the parent ignores the signal too.
 */
export function outlivesHangUp(): boolean {
  if (process.platform === 'win32') return false;
  const streams = [0, 1, 2].map((fd) => fstatSync(fd));
  const devices = streams.filter((stream) => stream.isCharacterDevice());
  if (devices.some(({ rdev }) => rdev !== statSync('/dev/null').rdev)) return false;
  const output = streams[1]!;
  const isUnread = output.isFile() || output.isCharacterDevice();
  return isUnread || /(^|\/)nohup$/.test(process.env._ ?? '') || parentIgnoresHangUp();
}
