// What the scripts share. It imports no package, so it works before anything is installed.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** An expected failure. If nothing catches it, the script ends with its message and no stack trace. */
export class Failure extends Error {}

process.on('uncaughtException', (error) => {
  console.error(error instanceof Failure ? `sha1scope: ${error.message}` : error);
  process.exit(1);
});

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  throw new Failure(message);
}

/**
 * Runs a program in the project's folder, and fails if it does. What it prints goes to
 * stderr, because npm reads the stdout of `prepare`, unless `options` says otherwise.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: [0, 2, 2], ...options });
  if (error) fail(`cannot run ${program}: ${error.message}`);
  if (status !== 0) fail(`"${[program, ...args].join(' ')}" failed; its output is above`);
}

/**
 * Runs the command of an installed package, without the shell that its shim would need on Windows.
 * @param {string} packageName
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function runPackage(packageName, args, options) {
  const folder = join(ROOT, 'node_modules', packageName);
  /** @type {{ bin: string | Record<string, string> }} */
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const [script = ''] = typeof bin === 'string' ? [bin] : Object.values(bin);
  run(process.execPath, [join(folder, script), ...args], options);
}
