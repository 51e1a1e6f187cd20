// Plain git, and git behind the shim, on the repository at PATH and on made-up packs. Name the
// starts of rows to run only those; ROUNDS is how often each of the long ones runs.
import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { shimFolder } from '../dist/engine/stand-in/folder.js';
import { findGit } from '../dist/engine/stand-in/installed-git.js';
import { race, timed } from './race.mjs';

/** A script that simulates a link of 20 MB/s, with bursts of at most 50 ms. */
const SLOW_LINK = `let due = 0;
for await (const piece of process.stdin) {
  due = Math.max(due, performance.now() - 50) + piece.length / 20_000;
  const wait = due - performance.now();
  if (wait > 5) await new Promise((resume) => setTimeout(resume, wait));
  if (!process.stdout.write(piece)) await new Promise((resume) => process.stdout.once('drain', resume));
}`;

/** The count and the size of the blobs in each made-up pack. */
const BLOBS = /** @type {const} */ ([
  [100, 20],
  [100, 1e4],
  [100, 1e5],
  [200, 1e6],
  [5000, 20],
  [5000, 2000],
  [1e5, 20],
  [1e6, 20],
]);

/**
 * @typedef {object} Row
 * @property {string[]} args
 * @property {() => unknown} [setUp] Runs once.
 * @property {() => unknown} prepare Runs before each round.
 * @property {string} [input] A file.
 * @property {number} [rounds] For a row that is over in an instant.
 */

/** @param {string} source @param {string} folder @returns {Record<string, Row>} */
function rowsFor(source, folder) {
  const [target, work, pack] = [join(folder, 'target'), join(folder, 'work'), join(folder, 'pack')];
  /** @param {string[]} args @param {Buffer} [input] */
  const git = (args, input) => execFileSync('git', args, { input, maxBuffer: 2 ** 30 });
  /** @param {string} path */
  const remove = (path) => fs.rmSync(path, { recursive: true, force: true });
  const empty = () => remove(target);
  const bare = (path = target) => (remove(path), git(['init', '-q', '--bare', path]));

  const clone = ['clone', '-q', '--bare', '--no-local', source, target];
  fs.writeFileSync(join(folder, 'link.mjs'), SLOW_LINK);
  const slowly = `--upload-pack=f() { git-upload-pack "$1" | "${process.execPath}" "${folder}/link.mjs"; }; f`;
  const checking = '--receive-pack=git -c receive.fsckObjects receive-pack';

  /** The row that indexes the pack which `make` leaves in `work`. @param {() => unknown} make */
  const indexing = (make, rounds = 5, args = ['index-pack', '--stdin']) => {
    const setUp = () => {
      remove(work);
      make();
      const packs = join(work, 'objects/pack');
      const name = fs.readdirSync(packs).find((each) => each.endsWith('.pack'));
      fs.renameSync(join(packs, name ?? ''), pack);
    };
    return { args: ['-C', target, ...args], setUp, prepare: () => bare(), input: pack, rounds };
  };
  /** @param {number} depth */
  const shallow = (depth) => () =>
    git(['clone', '-q', '--bare', `--depth=${depth}`, `file://${source}`, work]);
  const strictly = ['--shallow-file', join(work, 'shallow'), 'index-pack', '--stdin', '--strict'];
  /** @param {number} count @param {number} size @param {'hex' | 'latin1'} spelling */
  const blobs = (count, size, spelling) => () => {
    const text = randomBytes(count * size).toString(spelling);
    const commands = Array.from(
      { length: count },
      (_, at) => `blob\ndata ${size}\n${text.slice(at * size, (at + 1) * size)}\n`,
    );
    bare(work);
    const settings = ['-C', work, '-c', 'fastimport.unpackLimit=0', '-c', 'pack.compression=1'];
    git(
      [...settings, 'fast-import', '--quiet', '--depth=0'],
      Buffer.from(commands.join(''), 'latin1'),
    );
  };

  const commit = () => {
    fs.writeFileSync(join(work, 'changed'), String(Math.random()));
    git(['-C', work, 'add', 'changed']);
    git([
      '-C',
      work,
      '-c',
      'user.name=A',
      '-c',
      'user.email=a@example.com',
      'commit',
      '-qm',
      'More',
    ]);
  };
  /** @param {string[]} args @param {() => unknown} prepare */
  const everyday = (args, prepare = commit) => {
    const setUp = () => {
      [target, work].forEach(remove);
      git(['clone', '-q', '--bare', '--no-tags', source, target]);
      git(['clone', '-q', '--no-tags', source, work]);
    };
    return { args, setUp, prepare, rounds: 61 };
  };

  return {
    clone: { prepare: empty, args: clone },
    checked: { prepare: empty, args: ['-c', 'transfer.fsckObjects', ...clone] },
    push: {
      prepare: () => bare(),
      args: ['-C', source, 'push', '-q', '--mirror', checking, target],
    },
    slow: { prepare: empty, args: [...clone, slowly] },
    'depth-1': indexing(shallow(1)),
    'depth-50-checked': indexing(shallow(50), 3, strictly),
    ...Object.fromEntries(
      BLOBS.flatMap(([count, size]) => {
        const rounds = count * (size + 200) > 1e8 ? 3 : 15;
        /** @type {[string, Row][]} */
        const both = [
          [`blobs-${count}x${size}-random`, indexing(blobs(count, size, 'latin1'), rounds)],
          [`blobs-${count}x${size}-text`, indexing(blobs(count, size, 'hex'), rounds)],
        ];
        return both.slice(0, size < 100 ? 1 : 2);
      }),
    ),
    'small-fetch': everyday(['-C', target, 'fetch', '-q', work, '+HEAD:refs/heads/fetched']),
    'small-push': everyday(['-C', work, 'push', '-q', target, '+HEAD:refs/heads/pushed']),
    status: everyday(['-C', work, 'status'], () => {}),
  };
}

/** @param {string[]} args */
export async function measure([path, ...wanted]) {
  if (!path) throw new Error('name a repository: npm run bench -- git PATH [ROW...]');
  const source = resolve(process.env.INIT_CWD ?? '', path);
  process.env.GIT_CONFIG_GLOBAL = '/dev/null';
  const ours = {
    ...process.env,
    PATH: (await shimFolder(findGit())) + delimiter + process.env.PATH,
  };
  const version = execFileSync('git', ['--version'], { encoding: 'utf8' }).trim();
  const folder = fs.mkdtempSync(join(tmpdir(), 'sha1scope-bench-'));
  const table = [];
  try {
    for (const [name, row] of Object.entries(rowsFor(source, folder))) {
      if (wanted.length > 0 && !wanted.some((start) => name.startsWith(start))) continue;
      row.setUp?.();
      // The distinct outputs on stderr. Both gits must print the same lines, such as a checked clone's warnings, in any order.
      const said = new Set();
      /** @param {NodeJS.ProcessEnv} env @returns {import('./race.mjs').Timed} */
      const withIn = (env) => (round) => {
        row.prepare();
        const input = row.input ? fs.openSync(row.input, 'r') : 'ignore';
        const time = timed(() => {
          const { status, stderr } = spawnSync('git', row.args, {
            env,
            stdio: [input, 'pipe', 'pipe'],
          });
          if (status !== 0) throw new Error(`${name} failed: ${String(stderr)}`);
          said.add(String(stderr).split('\n').sort().join('\n'));
        })(round);
        if (input !== 'ignore') fs.closeSync(input);
        return time;
      };
      const rounds = row.rounds ?? Number(process.env.ROUNDS ?? 3);
      table.push(await race(name, rounds, withIn(ours), version, withIn(process.env)));
      if (said.size > 1) throw new Error(`in ${name}, git said other things behind the shim`);
    }
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
  return table;
}
