// The committed module, through the code that uses it. core.test.ts plants attacks in its C.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { core } from '../../native/core.ts';
import { inspect, readChaining, readCounters, writeChaining } from '../../native/structs.ts';
import { wasmBinding } from '../../native/wasm/binding.ts';
import { maskOf } from '../../solver/conditions.ts';
import { DVS, witnessBlock } from '../../solver/index.ts';
import { KNOWN_COLLISIONS, openssl, seededBytes } from '../engine/known-answers.ts';
import { collisionFile, ROOT, scratch, sha1scope, write } from '../tools.ts';

const wasm = wasmBinding(readFileSync(join(ROOT, 'native/wasm/core.wasm')));
const KERNELS = wasm.listKernels();
const WITNESSES = DVS.map(({ name, index }) => Buffer.from(witnessBlock([name], index)));
const SHAMBLES = KNOWN_COLLISIONS[2];
const SAFE_HASH = 1;

/** What becomes of the messages whole, and of their counts when they are left open. */
function many({ hasher }, kernel, modes, messages) {
  const digests = Buffer.alloc(20 * messages.length);
  const attacked = hasher.finishCopies(hasher.start(kernel, modes), digests, ...messages);
  const contexts = messages.map(() => hasher.start(kernel, modes));
  hasher.updateEach(kernel, ...messages.flatMap((message, i) => [contexts[i], message]));
  const open = contexts.map((context) => [readCounters(context), readChaining(context)]);
  return { digests: digests.toString('hex'), attacked, open };
}

test("every kernel keeps each witness's DVs, and builds the partners that the native core does", () => {
  const reportOn = ({ hasher }, kernel, block) => {
    const context = hasher.start(kernel, 0);
    writeChaining(context, seededBytes(20).toString('hex'));
    return inspect(hasher, context, block);
  };
  for (const block of WITNESSES) {
    const { partners, chainingOut } = reportOn(core().binding, 'portable+scalar', block);
    expect(partners.reduce((mask, { dv }) => mask + 2 ** dv, 0)).toBe(maskOf(block));
    const expected = JSON.stringify([partners, chainingOut]);
    for (const { id } of KERNELS) {
      const report = reportOn(wasm, id, block);
      expect(JSON.stringify([report.partners, report.chainingOut]), id).toBe(expected);
    }
  }
});

test('many messages of any lengths get the digests and counts that the native core gives', () => {
  const bytes = Buffer.concat([...WITNESSES, seededBytes(700_000)]);
  const message = fc.oneof(
    { weight: 20, arbitrary: fc.nat(3000).map((length) => bytes.subarray(0, length)) },
    {
      weight: 3,
      arbitrary: fc
        .constantFrom(32_767, 32_768, 32_769, 65_536, 700_000)
        .map((length) => bytes.subarray(0, length)),
    },
    {
      weight: 2,
      arbitrary: fc
        .nat(40_000)
        .map((length) => Buffer.concat([SHAMBLES.bytes, bytes.subarray(0, length)])),
    },
  );
  const kernel = fc.constantFrom(...KERNELS.filter(({ width }) => width > 1));
  const messages = fc.array(message, { maxLength: 200, size: 'max' });
  fc.assert(
    fc.property(kernel, fc.constantFrom(0, SAFE_HASH), messages, ({ id, budget }, modes, list) => {
      const twin = core()
        .binding.listKernels()
        .find((each) => each.width === 4 && each.budget === budget);
      const found = many(wasm, id, modes, list);
      expect(found).toEqual(many(core().binding, twin.id, modes, list));
      if (!modes) expect(found.digests).toBe(list.map((each) => openssl(each)).join(''));
    }),
    { seed: 1, numRuns: 12 },
  );
});

const onWasm = (args, options = {}) =>
  sha1scope(args, { env: { ...process.env, SHA1SCOPE_CORE: 'wasm' }, ...options });

test('hash and inspect print on WebAssembly what they print natively', () => {
  const folder = scratch();
  for (const size of [0, 100, 70_000, 3_000_000]) write(join(folder, `${size}`), seededBytes(size));
  for (const args of [
    ['hash', '-r', folder, '-', collisionFile('shattered-1.pdf'), join(folder, 'missing')],
    ['hash', '--safe-hash', collisionFile('sha-mbles-1.bin'), collisionFile('shattered-2.pdf')],
    ['inspect', '--json', '--kernel', 'portable+scalar', collisionFile('sha-mbles-1.bin')],
  ]) {
    const { status, stdout, stderr } = sha1scope(args, { input: 'abc' });
    expect(status).toBe(3);
    expect(onWasm(args, { input: 'abc' })).toMatchObject({ status, stdout, stderr });
  }
});

test('tune times WebAssembly kernels, and export still writes one for a real CPU', () => {
  const run = JSON.parse(
    onWasm(['tune', '--many', '--seconds', '1', '--compress', 'simd128x4', '--json']).stdout,
  );
  expect(run.machine).toMatchObject({
    features: ['simd128'],
    compiler: expect.stringMatching(/WebAssembly/),
  });
  expect(run.points.filter(({ mibPerSec }) => mibPerSec > 0)).toHaveLength(
    KERNELS.filter(({ width }) => width > 1).length,
  );
  const { kernel, files } = JSON.parse(onWasm(['export', '-o', scratch(), '--json']).stdout);
  expect([kernel, ...files.filter((path) => path.includes('kernels/'))].join()).not.toMatch(
    /simd128/,
  );
});

/** The built package without its addon. */
function unbuilt() {
  const folder = scratch();
  for (const path of [
    'package.json',
    'dist/cli',
    'native/wasm/core.wasm',
    'scripts',
    'dist/solver/index.js',
  ]) {
    cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  }
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  const node = (script, args, env = {}) =>
    spawnSync(process.execPath, [join(folder, script), ...args], {
      encoding: 'utf8',
      env: { ...process.env, ...env },
    });
  return { folder, node, run: (args, env?) => node('dist/cli/main.js', args, env) };
}

test('without the addon, kernels says why WebAssembly runs, and verify that it cannot', () => {
  const { folder, run } = unbuilt();
  expect(JSON.parse(sha1scope(['kernels', '--json']).stdout).core).toBe('native');
  expect(JSON.parse(run(['kernels', '--json']).stdout).core).toBe('wasm');
  expect(run(['kernels']).stdout).toMatch(/WebAssembly.*not built.*npm rebuild/);
  expect(run(['hash', collisionFile('shattered-1.pdf')]).status).toBe(3);
  for (const refused of [
    run(['verify', ROOT]),
    run(['hash', ROOT], { SHA1SCOPE_CORE: 'native' }),
  ]) {
    expect(refused).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/^.*native.*npm rebuild.*\n$/),
    });
  }
  write(join(folder, 'build/Release/sha1scope.node'), 'not a library');
  expect(run(['kernels']).stdout).toMatch(/WebAssembly.*cannot load/);
});

test('an install with no compiler succeeds and says so later, while a build fails', () => {
  const { folder, node, run } = unbuilt();
  const stale = join(folder, 'build/Release/sha1scope.node');
  write(stale, 'of an older version');
  const env = { CC: join(folder, 'no-compiler') };
  expect(node('scripts/install.mjs', [], env)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/WebAssembly/),
  });
  expect(existsSync(stale)).toBe(false);
  expect(run(['kernels']).stdout).toMatch(/WebAssembly.*needs a C compiler/);
  expect(node('scripts/build.mjs', ['native'], env)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^sha1scope: the build needs a C compiler.*\n$/),
  });
});

test('importing the library loads no core, and a wrong SHA1SCOPE_CORE is named on first use', () => {
  const script = `const { hash } = await import('sha1scope'); console.log('imported'); try { hash('') } catch (error) { console.log(error.message) }`;
  const { stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd: ROOT,
    encoding: 'utf8',
    env: { ...process.env, SHA1SCOPE_CORE: 'fast' },
  });
  expect(stdout).toMatch(/^imported\nSHA1SCOPE_CORE is "fast"; make it native or wasm/);
});

test('where no core may run, the error gives the cause and both remedies', () => {
  const script = `try { require('sha1scope').hash('') } catch (error) { console.log(error.code, error.message) }`;
  const { stdout } = spawnSync(process.execPath, ['--jitless', '--no-addons', '-e', script], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  expect(stdout).toMatch(/^ERR_SHA1SCOPE_NO_CORE .*WebAssembly.*allow that.*load addons\)\n$/);
});

test('stack overflows inside the module, once caught, spoil no later call', () => {
  // Each frame tries on the way back up, so some run out of stack at each depth of the C code.
  const script = `const { hashMany } = require('sha1scope');
    const messages = Array.from({ length: 9 }, (_, i) => Buffer.alloc(300, i));
    const digests = () => hashMany(messages).map((digest) => digest.toString('hex')).join();
    const seen = new Set([digests()]);
    let inside = 0;
    function dive() {
      try { return dive(); } catch (error) { inside += error.stack.includes('wasm-function'); }
      return digests();
    }
    for (let round = 0; round < 100; round++) seen.add(dive());
    console.log(JSON.stringify({ inside, seen: [...seen.add(digests())] }));`;
  const { stdout } = spawnSync(process.execPath, ['--stack-size=100', '-e', script], {
    cwd: ROOT,
    env: { ...process.env, SHA1SCOPE_CORE: 'wasm' },
  });
  const { inside, seen } = JSON.parse(stdout);
  expect(seen).toEqual([Array.from({ length: 9 }, (_, i) => openssl(Buffer.alloc(300, i))).join()]);
  expect(inside).toBeGreaterThan(50);
});
