// Builds the one-file lesson: the Collisions view, the lab and the WebAssembly core in one HTML page.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { write } from './files.mjs';
import { inlinedCore, twinOf } from './library.mjs';

const EXAMPLES = 'assets/collisions';
const CREDITS = [
  'LICENSE',
  `${EXAMPLES}/README.md`,
  'node_modules/@fontsource-variable/inter/LICENSE',
  'node_modules/@fontsource-variable/jetbrains-mono/LICENSE',
];

/** The two modules through which the view reaches the rest of the app, and their replacements in the page. */
const REPLACED = new Map([
  [resolve('renderer/api/transport.ts'), resolve('lesson/transport.ts')],
  [resolve('renderer/collisions/host.ts'), resolve('lesson/host.ts')],
]);

/** @param {string} id */
function resolveId(id, importer = '') {
  const other = REPLACED.get(join(dirname(importer), id)) ?? twinOf('browser', id, importer);
  // Vite names modules with slashes on Windows too, and would bundle one twice under two names.
  return other?.replaceAll(sep, '/');
}

/** Bundles the page with the app's settings for Vite, but into memory. */
async function bundle() {
  const { build } = await import('vite');
  const examples = readdirSync(EXAMPLES)
    .filter((name) => name !== 'README.md')
    .map((name) => [name, readFileSync(join(EXAMPLES, name), 'base64')]);
  const built = await build({
    root: '.',
    logLevel: 'warn',
    plugins: [{ name: 'replacements', enforce: 'pre', resolveId }],
    define: { ...inlinedCore(), EXAMPLE_BYTES: JSON.stringify(Object.fromEntries(examples)) },
    build: {
      write: false,
      assetsInlineLimit: Infinity,
      modulePreload: false,
      chunkSizeWarningLimit: 3000,
      rolldownOptions: {
        input: 'lesson/main.tsx',
        external: /^node:/,
        treeshake: { moduleSideEffects: (_, external) => (external ? false : undefined) },
      },
    },
  });
  const { output } = /** @type {import('rolldown').RolldownOutput} */ (built);
  /** @param {string} extension */
  const textOf = (extension) =>
    output
      .filter(({ fileName }) => fileName.endsWith(extension))
      .map((file) => (file.type === 'chunk' ? file.code : Buffer.from(file.source).toString()))
      .join('');
  return { script: textOf('.js'), style: textOf('.css'), licenses: textOf('.md') };
}

export async function buildLesson() {
  const { script, style, licenses } = await bundle();
  // An HTML parser would misread `</script` and `<!--` inside the script, and replace a zero byte, so all are escaped.
  const inline = script.replaceAll(/<(?=\/script|!--)/gi, '\\x3c').replaceAll('\0', '\\x00');
  const credits = [...CREDITS.map((path) => readFileSync(path, 'utf8')), licenses];
  /** @type {Record<string, string>} */
  const parts = {
    ICON: readFileSync('assets/icon.svg', 'base64'),
    SCRIPT_HASH: createHash('sha256').update(inline).digest('base64'),
    STYLE: `<style>${style}</style>`,
    SCRIPT: `<script type="module">${inline}</script>`,
    LICENSES: `<pre hidden>${credits.join('\n\n').replaceAll('<', '&lt;')}</pre>`,
  };
  const template = readFileSync('lesson/page.html', 'utf8');
  const page = template.replaceAll(/(?:<!-- )?%([A-Z_]+)%(?: -->)?/g, (_, key) => parts[key] ?? '');
  write('dist/lesson/index.html', page);
}
