// Bundles the command line over what tsc wrote for it. Node opens all the modules of an import at
// once and pays for each, and zod alone has dozens.
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { filesIn, write } from './files.mjs';

const BUNDLED_PACKAGES = ['async-mutex', 'commander', 'tslib', 'zod'];

/** Small modules that most commands use, which would otherwise be a file each. */
const COMMON =
  /[\\/](cli[\\/](arguments|interrupt|output|progress)|engine[\\/](settings|text)|bits|kernel-id)\.ts$/;

/** @type {(code: string, id: string) => string} */
function transform(code, id) {
  // node:child_process is slow to load, and Commander needs it only for subcommands that are programs.
  if (/commander.lib.command\.js$/.test(id)) {
    return code.replace("require('node:child_process')", 'null');
  }
  // So is node:module. A module's URL becomes that of tsc's copy, so that its relative paths still work.
  const place = relative('cli', id).replaceAll(sep, '/').replace(/\.ts$/, '.js');
  return code
    .replaceAll('createRequire(import.meta.url)', 'require')
    .replaceAll('import.meta.url', `new URL('${place}', import.meta.url).href`);
}

export async function bundleCommandLine() {
  const { build } = await import('rolldown');
  for (const file of filesIn('dist/cli')) if (file.endsWith('.js')) rmSync(file);
  await build({
    input: './cli/main.ts',
    platform: 'node',
    external: (id, _, resolved) =>
      !resolved && /^(node:|[@\w][^:]*$)/.test(id) && !BUNDLED_PACKAGES.includes(id),
    plugins: [{ name: 'command-line', transform }],
    treeshake: { moduleSideEffects: 'no-external' },
    // CommonJS starts faster than the module loader does. Each command is a file of its own.
    output: {
      dir: 'dist/cli',
      format: 'cjs',
      comments: false,
      minify: true,
      strict: true,
      codeSplitting: { groups: [{ name: 'common', test: COMMON }] },
    },
  });
  write('dist/cli/package.json', '{ "type": "commonjs" }\n');
  chmodSync('dist/cli/main.js', 0o755);
  const licenses = filesIn(...BUNDLED_PACKAGES.map((name) => `node_modules/${name}`))
    .filter((file) => /^node_modules\/[^/]+\/LICENSE/.test(file))
    .map((file) => `${file.split('/')[1]}\n\n${readFileSync(file, 'utf8')}`);
  write('dist/BUNDLED-LICENSES.txt', licenses.join('\n\n'));
}
