// Bundles the command line and the library over what tsc wrote for them. Node opens all the modules
// of an import at once and pays for each, and zod alone has dozens.
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { ROOT } from './run.mjs';
import { filesIn } from './stamps.mjs';

const BUNDLED_PACKAGES = ['async-mutex', 'commander', 'tslib', 'zod'];

/**
 * A module finds files from the place that tsc gave it, also when its code is in a bundle.
 * @param {string} folder
 * @returns {import('rolldown').Plugin}
 */
const keepPlaces = (folder) => ({
  name: 'keep-places',
  transform(code, id) {
    const built = join(ROOT, 'dist', relative(ROOT, id)).replace(/\.ts$/, '.js');
    const place = relative(folder, built).replaceAll(sep, '/');
    return code.replaceAll('import.meta.url', `new URL('${place}', import.meta.url).href`);
  },
});

/**
 * Spares the command line two of Node's slowest modules. CommonJS has its own `require`, and Commander
 * needs child_process only for subcommands that are programs of their own.
 * @type {import('rolldown').Plugin}
 */
const lighten = {
  name: 'lighten',
  transform: (code, id) =>
    /commander.lib.command\.js$/.test(id)
      ? code.replace("require('node:child_process')", 'null')
      : code.replaceAll('createRequire(import.meta.url)', 'require'),
};

/**
 * The X.browser.ts that takes the place of an imported X.ts, if there is one.
 * @param {string} id
 */
export function browserTwinOf(id, importer = '') {
  const twin = join(dirname(importer), id).replace(/\.ts$/, '.browser.ts');
  return id.startsWith('.') && twin.endsWith('.browser.ts') && existsSync(twin) ? twin : null;
}

/** Small modules that most commands use, which would otherwise be a file each. */
const COMMON =
  /[\\/](cli[\\/](arguments|interrupt|output|progress)|engine[\\/](settings|text)|kernel-id)\.ts$/;

/**
 * @param {string[]} sources
 * @param {import('rolldown').OutputOptions} output
 */
async function bundle(sources, output) {
  const { build } = await import('rolldown');
  const dir = join(ROOT, 'dist', dirname(sources[0] ?? ''));
  await build({
    cwd: ROOT,
    input: sources,
    platform: 'node',
    external: (id, _, resolved) =>
      !resolved &&
      /^(node:|[@\w][^:]*$)/.test(id) &&
      !BUNDLED_PACKAGES.includes(id) &&
      !sources.includes(id),
    plugins: [output.format === 'cjs' && lighten, keepPlaces(dir)],
    treeshake: { moduleSideEffects: 'no-external' },
    output: { dir, chunkFileNames: '[name]-[hash].js', comments: false, ...output },
  });
}

async function bundleForBrowsers() {
  const { build } = await import('rolldown');
  const module = readFileSync(join(ROOT, 'native/wasm/core.wasm'), 'base64');
  await build({
    cwd: ROOT,
    input: 'engine/browser.ts',
    external: /^node:/,
    plugins: [{ name: 'browser-twins', resolveId: browserTwinOf }],
    transform: { define: { CORE_WASM: JSON.stringify(module) } },
    treeshake: { moduleSideEffects: 'no-external' },
    output: { file: join(ROOT, 'dist/engine/browser.js'), comments: false },
  });
}

function writeLicenses() {
  const texts = BUNDLED_PACKAGES.map((name) => {
    const folder = join(ROOT, 'node_modules', name);
    const file = readdirSync(folder).find((each) => each.startsWith('LICENSE')) ?? 'LICENSE';
    return `${name}\n\n${readFileSync(join(folder, file), 'utf8')}`;
  });
  writeFileSync(join(ROOT, 'dist/BUNDLED-LICENSES.txt'), texts.join('\n\n'));
}

export async function bundleEntries() {
  for (const file of filesIn('dist/cli')) if (file.endsWith('.js')) rmSync(join(ROOT, file));
  // CommonJS starts faster than the module loader does. Each command is a file of its own, and the
  // benchmark scripts use table.js.
  await bundle(['cli/main.ts', 'cli/table.ts'], {
    format: 'cjs',
    minify: true,
    strict: true,
    codeSplitting: { groups: [{ name: 'common', test: COMMON }] },
  });
  writeFileSync(join(ROOT, 'dist/cli/package.json'), '{ "type": "commonjs" }\n');
  chmodSync(join(ROOT, 'dist/cli/main.js'), 0o755);
  // One file, since Node remembers a failed import for as long as the process lives.
  await bundle(['engine/index.ts'], { codeSplitting: false });
  await bundleForBrowsers();
  writeLicenses();
}
