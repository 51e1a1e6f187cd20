import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, test } from 'vitest';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const WINDOWS = process.platform === 'win32';

/** What a child's environment needs to load an addon that was built under the sanitizers. */
export const SANITIZER = {
  LD_PRELOAD: process.env.LD_PRELOAD,
  ASAN_OPTIONS: process.env.ASAN_OPTIONS,
};
/** Whether a file's name may be any bytes. macOS refuses one that is not UTF-8. */
export const BYTE_NAMES = !WINDOWS && process.platform !== 'darwin';
export const CLI = join(ROOT, 'dist/cli/main.js');

export const collisionFile = (name) => join(ROOT, 'assets/collisions', name);

export function installed(tool) {
  // macOS has a sha1sum of its own, with other flags and messages.
  if (tool === 'GNU sha1sum')
    return /GNU coreutils/.test(spawnSync('sha1sum', ['--version']).stdout);
  if (isAbsolute(tool)) return existsSync(tool);
  const file = WINDOWS ? `${tool}.exe` : tool;
  return (process.env.PATH ?? '').split(delimiter).some((dir) => existsSync(join(dir, file)));
}

/** `test`, for what Windows does not have: pipes in folders, modes, signals, links or odd names. */
export const testOnUnix = test.skipIf(WINDOWS);

/**
 * `test`, if these programs or files are there. If not, a skip that names them; in CI, a failure.
 * Of these, the tests on Windows use only git.
 */
export function testWith(...tools) {
  if (WINDOWS && tools.some((tool) => tool !== 'git')) return testOnUnix;
  const missing = tools.filter((tool) => !installed(tool)).join(', ');
  return (name, body, timeout?) => {
    if (!missing) return test(name, body, timeout);
    return test(`${name} (needs ${missing})`, (context) => {
      if (process.env.CI) throw new Error(`not installed: ${missing}`);
      context.skip(`not installed: ${missing}`);
    });
  };
}

// Reports name real paths. The temporary folder is behind a link on macOS, and has a short name on Windows.
const scratchRoot = realpathSync.native(mkdtempSync(join(tmpdir(), 'sha1scope-test-')));
afterAll(() => rmSync(scratchRoot, { recursive: true, force: true }));

/** A new empty folder, removed when the test file ends. */
export const scratch = () => mkdtempSync(join(scratchRoot, 't-'));

/** Writes a file, and makes the folders above it. */
export function write(path, data) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, data);
}

// No test may read or write the user's own saved runs and settings.
process.env.SHA1SCOPE_HOME = scratch();
process.env.GIT_CONFIG_GLOBAL = '/dev/null';

/** The value of NODE_OPTIONS under which Node runs this code first. */
export function preloading(code) {
  const script = join(scratch(), 'preload.cjs');
  write(script, code);
  return `--require ${JSON.stringify(script)}`;
}

/** Runs the built command line. */
export function sha1scope(args, options = {}) {
  const spawnOptions = { encoding: 'utf8', maxBuffer: 1 << 28, ...options };
  return spawnSync(process.execPath, [CLI, ...args], spawnOptions);
}
