/** The package as others get it. Run with `npx vitest run -c test/install/vitest.config.ts`. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { collisionFile, ROOT, scratch } from '../tools.ts';
import { testLoading } from './loading.ts';
import { env, install, run, snapshot, tarball } from './project.ts';

const ABC = 'a9993e364706816aba3e25717850c26c9cd0d89d';

test('a tarball installed with --ignore-scripts flags SHAttered and tunes, on WebAssembly', () => {
  const project = scratch();
  const bin = join(project, 'node_modules/.bin/sha1scope');
  install(project, '--ignore-scripts', tarball());
  expect(JSON.parse(run(project, bin, 'kernels', '--json')).core).toBe('wasm');
  expect(spawnSync(bin, ['hash', collisionFile('shattered-1.pdf')], { env }).status).toBe(3);
  expect(JSON.parse(run(project, bin, 'tune', '--quick', '--json')).recommended.kernel).toMatch(
    /simd128/,
  );
});

// npm packs a git URL as it packs a folder, so one look at that install is enough.
test('installed from a git URL, it builds itself and verifies a repository', () => {
  const [project, repository] = [scratch(), snapshot()];
  install(project, `git+${pathToFileURL(repository).href}`);
  const report = run(
    project,
    join(project, 'node_modules/.bin/sha1scope'),
    'verify',
    '--json',
    repository,
  );
  expect(JSON.parse(report).verdict).toBe('verified');
}, 900_000);

describe("installed from npm pack's tarball", () => {
  const project = scratch();
  const bin = join(project, 'node_modules/.bin/sha1scope');
  const json = (...args) => JSON.parse(run(project, bin, ...args, '--json'));
  let repository;

  beforeAll(() => {
    repository = snapshot();
    install(project, tarball());
  });

  test('it brings no Electron, React or build tools', () => {
    const packages = readdirSync(join(project, 'node_modules'));
    expect(packages).toContain('sha1scope');
    expect(packages.filter((name) => /electron|react|vite|typescript/.test(name))).toEqual([]);
  });

  test('it has each page and picture that its README links to', () => {
    const folder = join(project, 'node_modules/sha1scope');
    const links = readFileSync(join(folder, 'README.md'), 'utf8').match(/(?<=\]\()[^#)]+/g);
    expect(links).toContain('docs/tuning.md');
    expect(links.filter((link) => !existsSync(join(folder, link)))).toEqual([]);
  });

  test('tune recommends a kernel that it measured', () => {
    const { points, recommended } = json('tune', '--quick', '--isa', 'scalar');
    expect(points.map(({ kernel }) => kernel)).toContain(recommended.kernel);
  });

  test('verify checks every object of a repository', () => {
    const objects = Number.parseInt(run(repository, 'git', 'count-objects'));
    expect(json('verify', repository)).toMatchObject({ verdict: 'verified', objects });
  });

  test('git goes through the shim', () => {
    const script = 'PATH="$("$0" shim):$PATH" "$0" shim --status';
    expect(run(project, 'sh', '-c', script, bin)).toContain('goes through sha1scope');
  });

  test('export writes a library that passes its self-test', () => {
    expect(json('export', '-o', 'exported').files).toContain('Makefile');
    run(join(project, 'exported'), 'make', '-j2', 'check');
  });

  test('serve gives the app and its script', async () => {
    const server = spawn(bin, ['serve', '--port', '0', '--no-open'], { cwd: project, env });
    onTestFinished(() => void server.kill());
    const [url] = await once(createInterface(server.stdout), 'line');
    const page = await fetch(url);
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await page.text());
    const response = await fetch(new URL(script, page.url));
    expect(response.headers.get('content-type')).toContain('javascript');
  });

  test.each([
    ['module', "import * as library from 'sha1scope'; import fs from 'node:fs';"],
    ['commonjs', "const library = require('sha1scope'), fs = require('node:fs');"],
  ])('the library works from %s code', (type, imports) => {
    const script = `${imports}
      const [attack, repository] = process.argv.slice(1);
      console.log(library.hash('abc').toString('hex'));
      try {
        library.createHash().update(fs.readFileSync(attack)).copy().digest();
      } catch (error) {
        console.log(error instanceof library.CollisionError);
      }
      library.verify(repository).then(({ verdict }) => console.log(verdict));`;
    const args = [
      `--input-type=${type}`,
      '-e',
      script,
      collisionFile('sha-mbles-1.bin'),
      repository,
    ];
    expect(run(project, process.execPath, ...args)).toBe(`${ABC}\ntrue\nverified\n`);
  });

  test('its types accept right use and refuse wrong use', () => {
    writeFileSync(
      join(project, 'use.mts'),
      `import crypto, { CollisionError, createHash, hash, hashMany, verify, type Verdict } from 'sha1scope';
      import { hash as nodeHash } from 'sha1scope/crypto';
      export const asNode: string = nodeHash('sha1', 'a');
      export const name: 'native' | 'wasm' = crypto.core().name;
      export const many: Buffer[] = hashMany(['a', new ArrayBuffer(1)]);
      export const hex: string = crypto.hash('sha1', 'a') + createHash('sha1', { encoding: 'hex' }).digest('hex');
      export const raw: Buffer[] = [hash('sha1', 'a', 'buffer'), createHash('sha1').digest('buffer')];
      export const bytes: Buffer = hash(new Uint8Array(1), { kernel: 'portable+scalar', safeHash: true });
      export const text: string = createHash().update('a').copy().digest('hex');
      export const digestOf = (error: CollisionError): Buffer => error.digest;
      export const verdict: Verdict = (await verify('.', { threads: 1 })).verdict;
      // @ts-expect-error
      hash(42);
      // @ts-expect-error
      nodeHash('sha1');
      // @ts-expect-error
      await verify('.', { threads: 'all' });`,
    );
    writeFileSync(
      join(project, 'use.cts'),
      `import { hash } from 'sha1scope';
      import { createHash } from 'sha1scope/crypto';
      export const hex: string = createHash('sha1').update(hash('a')).digest('hex');
      // @ts-expect-error
      hash(42);`,
    );
    const nodeTypes = ['--types', 'node', '--typeRoots', join(ROOT, 'node_modules/@types')];
    const flags = ['--noEmit', '--strict', '--module', 'nodenext', ...nodeTypes];
    run(project, join(ROOT, 'node_modules/.bin/tsc'), ...flags, 'use.mts', 'use.cts');
  });

  describe('it loads', () => testLoading(project, () => repository));
});
