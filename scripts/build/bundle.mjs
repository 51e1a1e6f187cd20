// Bundles the command line over what tsc wrote for it. Node opens all the modules of an import at
// once and pays for each, and zod alone has dozens.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { bundleLibrary } from './library.mjs';
import { ROOT } from './run.mjs';
import { filesIn } from './stamps.mjs';

/** The bundle's entry points. cli/table.ts is one because the benchmark scripts import it. */
const ENTRIES = ['cli/main.ts', 'cli/table.ts'];
const BUNDLED_PACKAGES = ['async-mutex', 'commander', 'tslib', 'zod'];

/**
 * Makes a bundled module's `import.meta.url` point to where tsc wrote it, so that its relative paths still work.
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
 * Keeps node:module and node:child_process, which are slow to load, out of the command line. CommonJS has its own
 * `require`, and Commander needs child_process only for subcommands that are programs of their own.
 * @type {import('rolldown').Plugin}
 */
const lighten = {
  name: 'lighten',
  transform: (code, id) =>
    /commander.lib.command\.js$/.test(id)
      ? code.replace("require('node:child_process')", 'null')
      : code.replaceAll('createRequire(import.meta.url)', 'require'),
};

/** Small modules that most commands use, which would otherwise be a file each. */
const COMMON =
  /[\\/](cli[\\/](arguments|interrupt|output|progress)|engine[\\/](settings|text)|kernel-id)\.ts$/;

async function bundleCommandLine() {
  const { build } = await import('rolldown');
  const dir = join(ROOT, 'dist/cli');
  for (const file of filesIn('dist/cli')) if (file.endsWith('.js')) rmSync(join(ROOT, file));
  await build({
    cwd: ROOT,
    input: ENTRIES,
    platform: 'node',
    external: (id, _, resolved) =>
      !resolved &&
      /^(node:|[@\w][^:]*$)/.test(id) &&
      !BUNDLED_PACKAGES.includes(id) &&
      !ENTRIES.includes(id),
    plugins: [lighten, keepPlaces(dir)],
    treeshake: { moduleSideEffects: 'no-external' },
    // CommonJS starts faster than the module loader does. Each command is a file of its own.
    output: {
      dir,
      format: 'cjs',
      chunkFileNames: '[name]-[hash].js',
      comments: false,
      minify: true,
      strict: true,
      codeSplitting: { groups: [{ name: 'common', test: COMMON }] },
    },
  });
  writeFileSync(join(dir, 'package.json'), '{ "type": "commonjs" }\n');
  chmodSync(join(dir, 'main.js'), 0o755);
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
  await bundleCommandLine();
  await bundleLibrary();
  writeLicenses();
}
