/**
 * Plain git, and git behind the shim, on the repository at PATH and on made-up packs. Name the
 * starts of rows to run only those; ROUNDS is how often each of the long ones runs.
 */
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { folderFor } from '../engine/stand-in/folder.ts';
import { findGit } from '../engine/stand-in/installed-git.ts';
import { isWanted, run, timeProgram, usersPath } from './race.ts';

/** A script that simulates a link of 20 MB/s, with bursts of at most 50 ms. */
const SLOW_LINK = `let due = 0;
for await (const piece of process.stdin) {
  due = Math.max(due, performance.now() - 50) + piece.length / 20_000;
  const wait = due - performance.now();
  if (wait > 5) await new Promise((resume) => setTimeout(resume, wait));
  if (!process.stdout.write(piece)) await new Promise((resume) => process.stdout.once('drain', resume));
}`;

/** For each count of blobs in a made-up pack, their sizes. */
const BLOBS = { 100: [20, 1e4, 1e5], 200: [1e6], 5000: [20, 2000], 100_000: [20], 1_000_000: [20] };

interface Row {
  readonly args: string[];
  /** Runs once, and `prepare` before each round. */
  readonly setUp?: () => unknown;
  readonly prepare?: () => unknown;
  /** The file on standard input. */
  readonly input?: string;
  readonly rounds?: number;
}

const folder = fs.mkdtempSync(join(tmpdir(), 'sha1scope-bench-'));
const target = join(folder, 'target');
const work = join(folder, 'work');
const pack = join(folder, 'pack');

const git = (...args: string[]): string => execFileSync('git', args, { encoding: 'utf8' });
const remove = (path: string): void => fs.rmSync(path, { recursive: true, force: true });
process.once('exit', () => remove(folder));

function makeBare(path = target): void {
  remove(path);
  git('init', '-q', '--bare', path);
}

/** The row that indexes the pack which `make` leaves in `work`. */
function indexing(make: () => unknown, rounds: number, args = ['index-pack', '--stdin']): Row {
  const setUp = () => {
    remove(work);
    make();
    const packs = join(work, 'objects/pack');
    const name = fs.readdirSync(packs).find((each) => each.endsWith('.pack'));
    fs.renameSync(join(packs, name!), pack);
  };
  return { args: ['-C', target, ...args], setUp, prepare: makeBare, input: pack, rounds };
}

function importBlobs(count: number, size: number, kind: 'random' | 'text'): void {
  const text = randomBytes(count * size).toString(kind === 'text' ? 'hex' : 'latin1');
  const blob = (at: number) => `blob\ndata ${size}\n${text.slice(at * size, (at + 1) * size)}\n`;
  const input = Buffer.from(Array.from({ length: count }, (_, at) => blob(at)).join(''), 'latin1');
  makeBare(work);
  const settings = ['-C', work, '-c', 'fastimport.unpackLimit=0', '-c', 'pack.compression=1'];
  execFileSync('git', [...settings, 'fast-import', '--quiet', '--depth=0'], { input });
}

function commit(): void {
  fs.writeFileSync(join(work, 'changed'), String(Math.random()));
  git('-C', work, 'add', 'changed');
  git('-C', work, '-c', 'user.name=A', '-c', 'user.email=a@example.com', 'commit', '-qm', 'More');
}

function* rowsFor(source: string): Generator<[string, Row]> {
  const clone = ['clone', '-q', '--bare', '--no-local', source, target];
  const push = ['-C', source, 'push', '-q', '--mirror', target];
  const checking = '--receive-pack=git -c receive.fsckObjects receive-pack';
  fs.writeFileSync(join(folder, 'link.mjs'), SLOW_LINK);
  const slowly = `--upload-pack=f() { git-upload-pack "$1" | "${process.execPath}" "${folder}/link.mjs"; }; f`;
  const prepare = () => remove(target);
  yield ['clone', { prepare, args: clone }];
  yield ['checked', { prepare, args: ['-c', 'transfer.fsckObjects', ...clone] }];
  yield ['push', { prepare: makeBare, args: [...push, checking] }];
  yield ['slow', { prepare, args: [...clone, slowly] }];

  const shallow = (depth: number) => () =>
    git('clone', '-q', '--bare', `--depth=${depth}`, `file://${source}`, work);
  const strictly = ['--shallow-file', join(work, 'shallow'), 'index-pack', '--stdin', '--strict'];
  yield ['depth-1', indexing(shallow(1), 5)];
  yield ['depth-50-checked', indexing(shallow(50), 3, strictly)];

  for (const [count, sizes] of Object.entries(BLOBS)) {
    for (const size of sizes) {
      const rounds = Number(count) * (size + 200) > 1e8 ? 3 : 15;
      const row = (kind: 'random' | 'text') =>
        indexing(() => importBlobs(Number(count), size, kind), rounds);
      yield [`blobs-${count}x${size}-random`, row('random')];
      if (size >= 100) yield [`blobs-${count}x${size}-text`, row('text')];
    }
  }

  const setUp = () => {
    [target, work].forEach(remove);
    git('clone', '-q', '--bare', '--no-tags', source, target);
    git('clone', '-q', '--no-tags', source, work);
  };
  const small = (...args: string[]): Row => ({ args, setUp, prepare: commit, rounds: 61 });
  yield ['small-fetch', small('-C', target, 'fetch', '-q', work, '+HEAD:refs/heads/fetched')];
  yield ['small-push', small('-C', work, 'push', '-q', target, '+HEAD:refs/heads/pushed')];
  yield ['status', { args: ['-C', work, 'status'], setUp, rounds: 61 }];
}

export async function measure([path, ...starts]: string[]): Promise<string[][]> {
  if (!path) throw new Error('name a repository: npm run bench -- git PATH [ROW...]');
  process.env.GIT_CONFIG_GLOBAL = '/dev/null';
  const shimmed = folderFor(findGit(), 'shim') + delimiter + process.env.PATH;
  const other = git('--version').trim();
  const table = [];
  for (const [name, { args, setUp, prepare, input, ...row }] of rowsFor(usersPath(path))) {
    if (!isWanted(name, starts)) continue;
    setUp?.();
    // Both gits must print the same lines on stderr, such as a checked clone's warnings, in any order.
    const said = new Set<string>();
    const withPath = (PATH?: string) => (): number => {
      prepare?.();
      const stdin = input ? fs.openSync(input, 'r') : 'ignore';
      const env = { ...process.env, PATH };
      const { milliseconds, stderr } = timeProgram('git', args, {
        env,
        stdio: [stdin, 'pipe', 'pipe'],
      });
      if (stdin !== 'ignore') fs.closeSync(stdin);
      said.add(stderr.split('\n').sort().join('\n'));
      return milliseconds;
    };
    const rounds = row.rounds ?? Number(process.env.ROUNDS ?? 3);
    const ours = withPath(shimmed);
    const theirs = withPath(process.env.PATH);
    table.push(await run({ name, rounds, ours, other, theirs }));
    if (said.size > 1) throw new Error(`in ${name}, git said other things behind the shim`);
  }
  return table;
}
