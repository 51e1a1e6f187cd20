/** The inputs of interfaces.ts. Each is made on first use, and kept in .cache/bench. */
import { execFileSync } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { MIB } from './race.ts';

export const WORK = resolve('.cache/bench');

/** Returns a function that makes the input if it is not there yet, and returns its path. */
const kept = (name: string, make: (path: string) => unknown) => (): string => {
  const path = join(WORK, name);
  if (fs.existsSync(`${path}.done`)) return path;
  fs.rmSync(path, { recursive: true, force: true });
  fs.mkdirSync(WORK, { recursive: true });
  make(path);
  fs.writeFileSync(`${path}.done`, '');
  execFileSync('sync');
  return path;
};

/** A folder of random files, with its checksum list. */
const files = (count: number, size: number) =>
  kept(`${count}x${size}`, (path) => {
    for (let file = 0; file < count; file++) {
      const name = join(path, `${Math.floor(file / 250)}`, `${file}`);
      fs.mkdirSync(dirname(name), { recursive: true });
      fs.writeFileSync(name, randomBytes(size));
    }
    execFileSync('sh', ['-c', 'find "$0" -type f -exec sha1sum {} + > "$0.sha1"', path]);
  });

/** A stream for git fast-import: source files from node_modules, which each commit edits with lines of other files. */
function editsOfSources(count: number, commits: number): Buffer {
  const pathOf = (name: string) => join('node_modules', name);
  const isSmallFile = (status: fs.Stats) => status.isFile() && status.size < 2e5;
  const sources = fs
    .readdirSync('node_modules', { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(ts|js|md|py|h)$/.test(name))
    .filter((name, at) => at % 5 === 0 && isSmallFile(fs.statSync(pathOf(name))))
    .slice(0, count)
    .map((name) => ({ name, lines: fs.readFileSync(pathOf(name), 'latin1').split('\n') }));
  const any = () => sources[randomInt(sources.length)]!;
  const edited = () => {
    const source = any();
    source.lines.splice(randomInt(source.lines.length + 1), 3, ...any().lines.slice(0, 6));
    return source;
  };
  const stream = [];
  for (let at = 0; at < commits; at++) {
    stream.push(`commit refs/heads/main\ncommitter A <a@example.com> ${at} +0000\ndata 5\nEdit\n`);
    for (const { name, lines } of at === 0 ? sources : [edited(), edited(), edited()]) {
      const text = lines.join('\n');
      stream.push(`M 644 inline ${name}\ndata ${text.length}\n${text}\n`);
    }
  }
  return Buffer.concat(stream.map((piece) => Buffer.from(piece, 'latin1')));
}

const history = (count: number, commits: number, format = 'sha1', loose = false) =>
  kept(`${format}-${commits}`, (path) => {
    execFileSync('git', ['init', '-q', '--bare', '-b', 'main', `--object-format=${format}`, path]);
    const importing = ['-c', `fastimport.unpackLimit=${loose ? 1e6 : 0}`, 'fast-import', '--quiet'];
    execFileSync('git', importing, { cwd: path, input: editsOfSources(count, commits) });
    if (!loose) execFileSync('git', ['repack', '-qadf'], { cwd: path });
  });

const small = history(40, 30);

export const input = {
  'empty file': kept('empty', (path) => fs.writeFileSync(path, '')),
  '384 MiB': kept('long', (path) => fs.writeFileSync(path, randomBytes(384 * MIB))),
  '20,000 of 2 KiB': files(20_000, 2048),
  '48 of 8 MiB': files(48, 8 * MIB),
  'small history': small,
  'large history': history(2000, 10_000),
  'SHA-256 history': history(2000, 10_000, 'sha256'),
  'loose objects': history(2000, 500, 'sha1', true),
  '200 repositories': kept('server', (path) => {
    for (let at = 0; at < 200; at++)
      fs.cpSync(small(), join(path, `${at}.git`), { recursive: true });
  }),
};

export type Input = keyof typeof input;
