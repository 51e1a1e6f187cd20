// Plain git, and git with GIT_EXEC_PATH set to our folder, on the repository at PATH. Name rows to
// run only those; ROUNDS is how often each of the long ones runs.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { findGit, standInFolder } from '../dist/engine/stand-in/folder.js';
import { race, timed } from './race.mjs';

/** The few old misspellings in git's own history. */
const IGNORED = ['badFilemode', 'missingTaggerEntry', 'zeroPaddedFilemode'];
/** @param {'fetch' | 'receive'} side */
const checking = (side) =>
  [`${side}.fsckObjects=true`, ...IGNORED.map((id) => `${side}.fsck.${id}=ignore`)].flatMap(
    (setting) => ['-c', setting],
  );

/** A link of 20 MB/s. It saves up for a twentieth of a second at most. */
const SLOW_LINK = `let due = 0;
for await (const piece of process.stdin) {
  due = Math.max(due, performance.now() - 50) + piece.length / 20_000;
  const wait = due - performance.now();
  if (wait > 5) await new Promise((resume) => setTimeout(resume, wait));
  if (!process.stdout.write(piece)) await new Promise((resume) => process.stdout.once('drain', resume));
}`;

/** @param {string[]} args */
export async function measure([path, ...wanted]) {
  const installed = await findGit();
  if (!path || !installed)
    throw new Error('install git, and run: npm run bench -- git PATH [ROW...]');
  const source = resolve(process.env.INIT_CWD ?? '', path);
  const folder = mkdtempSync(join(tmpdir(), 'sha1scope-bench-'));
  const [target, work, log] = [join(folder, 'target'), join(folder, 'work'), join(folder, 'log')];
  const plain = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null' };
  const ours = {
    ...process.env,
    ...plain,
    GIT_EXEC_PATH: await standInFolder(installed),
    SHA1SCOPE_GIT_LOG: log,
  };
  const theirs = { ...ours, GIT_EXEC_PATH: installed.execPath };
  /** @param {string[]} args @param {NodeJS.ProcessEnv} env */
  const git = (args, env = theirs) => execFileSync('git', args, { env, encoding: 'utf8' });

  const clone = ['clone', '-q', '--bare', '--no-local'];
  const slowly = `--upload-pack=f() { git-upload-pack "$1" | "${process.execPath}" "${folder}/link.mjs"; }; f`;
  const person = ['-c', 'user.name=A', '-c', 'user.email=a@example.com'];
  const commit = () => {
    writeFileSync(join(work, 'changed'), String(Math.random()));
    git(['-C', work, 'add', 'changed']);
    git(['-C', work, ...person, 'commit', '-qm', 'One more']);
  };
  const empty = () => rmSync(target, { recursive: true, force: true });
  const server = () => {
    empty();
    git(['init', '-q', '--bare', target]);
  };
  const receiving = `--receive-pack=git ${checking('receive').join(' ')} receive-pack`;

  /** @type {Record<string, [prepare: () => unknown, args: string[]]>} */
  const long = {
    clone: [empty, [...clone, source, target]],
    checked: [empty, [...checking('fetch'), ...clone, source, target]],
    push: [server, ['-C', source, 'push', '-q', '--mirror', receiving, target]],
    slow: [empty, [...clone, slowly, source, target]],
  };
  /** @type {typeof long} */
  const short = {
    'small-fetch': [commit, ['-C', target, 'fetch', '-q', work, '+HEAD:refs/heads/fetched']],
    'small-push': [commit, ['-C', work, 'push', '-q', target, '+HEAD:refs/heads/pushed']],
    status: [() => {}, ['-C', work, 'status']],
  };

  const rows = [];
  try {
    writeFileSync(join(folder, 'link.mjs'), SLOW_LINK);
    for (const [name, [prepare, args]] of Object.entries({ ...long, ...short })) {
      if (wanted.length > 0 && !wanted.some((start) => name.startsWith(start))) continue;
      if (name in short) {
        for (const each of [target, work]) rmSync(each, { recursive: true, force: true });
        git(['clone', '-q', '--bare', source, target]);
        git(['clone', '-q', source, work]);
      }
      /** @param {NodeJS.ProcessEnv} env @returns {import('./race.mjs').Timed} */
      const withIn = (env) => (round) => {
        prepare();
        return timed(() => git(args, env))(round);
      };
      writeFileSync(log, '');
      const rounds = name in short ? 41 : Number(process.env.ROUNDS ?? 3);
      rows.push(await race(name, rounds, withIn(ours), git(['--version']).trim(), withIn(theirs)));
      const handedOver = /"by":"git".*/.exec(readFileSync(log, 'utf8'));
      if (handedOver && name in long) throw new Error(`${name} was left to git: ${handedOver[0]}`);
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  return rows;
}
