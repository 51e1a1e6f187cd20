// Running programs, and failing with a message. Like all of scripts/build, it loads no package until
// one is needed, so it works before anything is installed.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** @import { SpawnSyncOptions } from 'node:child_process' */

// Every script names files from the project's folder, wherever it was started.
process.chdir(fileURLToPath(new URL('../..', import.meta.url)));

/** An expected failure. If nothing catches it, the script ends with its message and no stack trace. */
export class Failure extends Error {}

process.on('uncaughtException', (error) => {
  console.error(error instanceof Failure ? `sha1scope: ${error.message}` : error);
  process.exit(1);
});

/** @type {(message: string) => never} */
export function fail(message) {
  throw new Failure(message);
}

/**
 * Runs a program, and fails if it does. It prints to stderr, because npm reads the stdout of `prepare`.
 * @type {(program: string, args: string[], options?: SpawnSyncOptions) => void}
 */
export function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { stdio: [0, 2, 2], ...options });
  if (error) fail(`cannot run ${program}: ${error.message}`);
  if (status !== 0) fail(`"${[program, ...args].join(' ')}" failed; its output is above`);
}

/**
 * Runs the command of an installed package, without the shell that its shim would need on Windows.
 * @type {typeof run}
 */
export function runPackage(name, args, options) {
  const { bin } = JSON.parse(readFileSync(`node_modules/${name}/package.json`, 'utf8'));
  const [script] = typeof bin === 'string' ? [bin] : Object.values(bin);
  run(process.execPath, [`node_modules/${name}/${script}`, ...args], options);
}
