/** What happens when stdout or stderr is a closed pipe or a full disk. */
import { fstatSync, writeFileSync } from 'node:fs';
import { describeError, errorCode } from '../engine/errors.ts';
import { EXIT, raiseExitCode } from './exit-code.ts';
import { printError } from './output.ts';

/** Writes all of a chunk to stdout. Node's own stream ignores a short write to a file, the first sign of a full disk. */
function writeWhole(chunk: Buffer, _encoding: string, done: (error?: Error) => void): void {
  try {
    writeFileSync(process.stdout.fd, chunk);
  } catch (error) {
    return done(error as Error);
  }
  done();
}

/**
 * A failed write never ends the process, so a command still saves, tidies up and gives its verdict.
 * A reader that has left, such as `head` or a terminal, is no failure. Any other lost output is.
 */
export function guardStandardStreams(): void {
  // Windows writes all or nothing, and may refuse to describe a handle that is only for writing.
  if (process.platform !== 'win32' && fstatSync(process.stdout.fd).isFile()) {
    process.stdout._write = writeWhole;
  }
  let told = false;
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (errorCode(error) === 'EPIPE' || stream.isTTY) return;
      raiseExitCode(EXIT.failure);
      if (told || stream === process.stderr) return;
      told = true;
      printError(`cannot write the output: ${describeError(error)}`);
    });
  }
}
