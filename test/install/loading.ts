/** The installed library under the bundlers, test runners and runtimes that projects use. */
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { createContext, runInContext } from 'node:vm';
import { build as rolldown } from 'rolldown';
import { beforeAll, describe, expect, test } from 'vitest';
import { collisionFile, ROOT, scratch, testWith, write } from '../tools.ts';
import { install, run } from './project.ts';

/** They are installed here alone, so that `npm test` does not wait for their 400 packages. */
const TOOLS = ['esbuild@0.28.2', 'webpack@5.114.4', 'jest@29.7.0', 'jest-environment-jsdom@29.7.0'];
/** .ci/run puts Node 24, Deno and Bun there. */
const RUNTIMES = join(ROOT, '.cache/runtimes/bin');

const BROWSER = {
  core: 'wasm',
  digests: Array(4).fill(createHash('sha1').update('é').digest('hex')),
  caught: true,
};
const NATIVE = { ...BROWSER, core: 'native', verdict: 'verified' };
const onWasm = (remedy) => ({ ...BROWSER, verdict: expect.stringMatching(remedy) });

const tools = scratch();
const tool = createRequire(join(tools, 'package.json'));

/** Each is given no more settings than these, and must have nothing to warn of. */
const BUNDLERS = {
  async esbuild(entry, outfile, { format, platform, external }) {
    const settings = { entryPoints: [entry], bundle: true, outfile, format, platform, external };
    return (await tool('esbuild').build(settings)).warnings;
  },
  async Rolldown(input, file, { format, platform, external }) {
    const logs = [];
    const onLog = (_, log) => log.code !== 'PLUGIN_TIMINGS' && logs.push(log);
    await rolldown({ input, platform, external, onLog, output: { file, format } });
    return logs;
  },
  async webpack(entry, file, { format, platform, external = [] }) {
    const module = format === 'esm';
    const stats = await promisify(tool('webpack'))({
      mode: 'production',
      entry,
      target: platform === 'node' ? 'node20' : 'web',
      externals: external,
      externalsType: module ? 'module' : 'commonjs',
      experiments: { outputModule: module },
      output: { path: join(file, '..'), filename: basename(file), module },
      performance: false,
    });
    return [...stats.compilation.errors, ...stats.compilation.warnings];
  },
};

/** `project` has the package, with its native core. `repository` gives a sound one. */
export function testLoading(project, repository) {
  const answers = (cwd, ...command) => JSON.parse(run(cwd, ...command));

  beforeAll(() => {
    install(tools, '--ignore-scripts', ...TOOLS);
    cpSync(join(import.meta.dirname, 'programs'), project, { recursive: true });
    const attack = [...readFileSync(collisionFile('sha-mbles-1.bin'))];
    const inputs = JSON.stringify({ attack, repository: repository() });
    writeFileSync(join(project, 'inputs.cjs'), `module.exports = ${inputs};`);
  });

  describe.each(Object.keys(BUNDLERS))('bundled by %s', (bundler) => {
    async function bundled(main, settings) {
      const file = join(project, 'out', `${bundler}.${settings.format === 'esm' ? 'mjs' : 'cjs'}`);
      expect(await BUNDLERS[bundler](join(project, main), file, settings)).toEqual([]);
      return file;
    }

    test.each([
      ['main.mjs', 'esm'],
      ['main.mjs', 'cjs'],
      ['main.cjs', 'esm'],
      ['main.cjs', 'cjs'],
    ])('%s as %s is native in its project, and hashes when moved', async (main, format) => {
      const file = await bundled(main, { format, platform: 'node' });
      expect(answers(project, process.execPath, file)).toEqual(NATIVE);
      const moved = join(scratch(), basename(file));
      cpSync(file, moved);
      expect(answers(project, process.execPath, moved)).toEqual(
        onWasm(/mark sha1scope as external/),
      );
    });

    test('as an external it is left out, and native', async () => {
      const external = ['sha1scope', 'sha1scope/crypto'];
      const file = await bundled('main.mjs', { format: 'esm', platform: 'node', external });
      expect(readFileSync(file).length).toBeLessThan(20_000);
      expect(answers(project, process.execPath, file)).toEqual(NATIVE);
    });

    test.each(['main.mjs', 'main.cjs'])('%s for a browser needs nothing of Node', async (main) => {
      const file = await bundled(main, { format: 'cjs', platform: 'browser' });
      const printed = await new Promise((log) => {
        const globals = { console: { log }, atob, btoa, TextEncoder, module: {}, exports: {} };
        runInContext(readFileSync(file, 'utf8'), createContext(globals));
      });
      expect(JSON.parse(printed)).toEqual(BROWSER);
    });
  });

  test('where a page may not compile WebAssembly, the error says what to allow', async () => {
    const file = join(scratch(), 'page.js');
    await BUNDLERS.esbuild(join(project, 'node_modules/sha1scope/dist/engine/browser.js'), file, {
      format: 'cjs',
    });
    const page = createContext({ atob, module: {} }, { codeGeneration: { wasm: false } });
    runInContext(readFileSync(file, 'utf8'), page);
    expect(() => page.module.exports.hash('')).toThrow(/cannot compile.*'wasm-unsafe-eval'/);
  });

  test("a bundle does not take another version's addon", async () => {
    const other = scratch();
    const [file, copy] = ['main.cjs', 'node_modules/sha1scope'].map((path) => join(other, path));
    await BUNDLERS.esbuild(join(project, 'main.cjs'), file, { format: 'cjs', platform: 'node' });
    for (const path of ['build/Release/sha1scope.node', 'dist/engine/native-id.txt']) {
      cpSync(join(project, 'node_modules/sha1scope', path), join(copy, path));
    }
    expect(answers(other, process.execPath, file)).toEqual(NATIVE);
    write(join(copy, 'dist/engine/native-id.txt'), 'another');
    expect(answers(other, process.execPath, file)).toEqual(onWasm(/out of reach/));
  });

  test.each([
    ['require', 'node', NATIVE],
    ['require', 'jsdom', NATIVE],
    ['import', 'node', NATIVE],
    ['import', 'jsdom', BROWSER],
  ])('in Jest 29, by %s, in its %s environment', (how, environment, expected) => {
    const name = `${how}-${environment}.test.${how === 'import' ? 'mjs' : 'cjs'}`;
    const load = (id) => (how === 'import' ? `await import('${id}')` : `require('${id}')`);
    const own = (id) => (how === 'import' ? `(${load(id)}).default` : load(id));
    write(
      join(project, name),
      `test('answers', async () => {
        const exercise = ${own('./exercise.cjs')};
        const answers = await exercise(${load('sha1scope')}, ${load('sha1scope/crypto')}, ${own('./inputs.cjs')});
        expect(answers).toEqual(${JSON.stringify(expected)});
      });`,
    );
    const config = {
      testMatch: [`**/${name}`],
      testEnvironment: tool.resolve(`jest-environment-${environment}`),
      cacheDirectory: scratch(),
    };
    const flags = how === 'import' ? ['--experimental-vm-modules'] : [];
    const jest = [tool.resolve('jest/bin/jest'), '--json', '--config', JSON.stringify(config)];
    expect(answers(project, process.execPath, ...flags, ...jest).numPassedTests).toBe(1);
  });

  describe.each([
    ['node', [], NATIVE],
    ['node', ['--no-addons'], onWasm(/allow the program/)],
    ['deno', ['run', '--allow-read', '--allow-ffi', '--allow-env'], NATIVE],
    ['deno', ['run', '--allow-read'], onWasm(/allow the program/)],
    // Without leave to read, Deno cannot load a CommonJS program's own files.
    ['deno', ['run', '--no-prompt'], onWasm(/allow the program/), ['main.mjs']],
    ['bun', ['--no-install'], NATIVE],
  ])('in %s %j', (runtime, flags, expected, mains = ['main.mjs', 'main.cjs']) => {
    const program = join(RUNTIMES, runtime);
    for (const main of mains) {
      testWith(program)(main, () =>
        expect(answers(project, program, ...flags, main)).toEqual(expected),
      );
    }
  });
}
