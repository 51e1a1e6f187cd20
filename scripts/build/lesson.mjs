// Builds the one-file lesson: the Collisions view, the lab and the WebAssembly core in one HTML page.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { twinOf } from './library.mjs';
import { ROOT } from './run.mjs';

const EXAMPLES = join(ROOT, 'assets/collisions');
const FONTS = ['inter', 'jetbrains-mono'];

/** The two modules through which the view reaches the rest of the app, and their replacements in the page. */
const STAND_INS = new Map([
  [join(ROOT, 'renderer/api/transport.ts'), join(ROOT, 'lesson/transport.ts')],
  [join(ROOT, 'renderer/collisions/host.ts'), join(ROOT, 'lesson/host.ts')],
]);

/** @type {import('vite').Plugin} */
const standIns = {
  name: 'stand-ins',
  enforce: 'pre',
  resolveId(id, importer = '') {
    const other = STAND_INS.get(join(dirname(importer), id)) ?? twinOf('browser', id, importer);
    // Vite names modules with slashes on Windows too, and would bundle one twice under two names.
    return other?.replaceAll(sep, '/');
  },
};

/** @returns {Promise<{ script: string, style: string, licenses: string }>} */
async function bundle() {
  const { build } = await import('vite');
  const { default: react } = await import('@vitejs/plugin-react');
  const examples = readdirSync(EXAMPLES)
    .filter((name) => name !== 'README.md')
    .map((name) => [name, readFileSync(join(EXAMPLES, name), 'base64')]);
  const built = await build({
    root: ROOT,
    configFile: false,
    logLevel: 'warn',
    plugins: [react(), standIns],
    define: {
      CORE_WASM: JSON.stringify(readFileSync(join(ROOT, 'native/wasm/core.wasm'), 'base64')),
      EXAMPLE_BYTES: JSON.stringify(Object.fromEntries(examples)),
    },
    build: {
      write: false,
      license: { fileName: 'licenses.md' },
      assetsInlineLimit: Infinity,
      modulePreload: false,
      chunkSizeWarningLimit: 3000,
      reportCompressedSize: false,
      rolldownOptions: {
        input: join(ROOT, 'lesson/main.tsx'),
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
  const credits = [
    join(ROOT, 'LICENSE'),
    join(EXAMPLES, 'README.md'),
    ...FONTS.map((font) => join(ROOT, 'node_modules/@fontsource-variable', font, 'LICENSE')),
  ].map((path) => readFileSync(path, 'utf8'));
  /** @type {Record<string, string>} */
  const parts = {
    ICON: readFileSync(join(ROOT, 'assets/icon.svg'), 'base64'),
    SCRIPT_HASH: createHash('sha256').update(inline).digest('base64'),
    STYLE: `<style>${style}</style>`,
    SCRIPT: `<script type="module">${inline}</script>`,
    LICENSES: `<pre hidden>${[...credits, licenses].join('\n\n').replaceAll('<', '&lt;')}</pre>`,
  };
  const template = readFileSync(join(ROOT, 'lesson/page.html'), 'utf8');
  mkdirSync(join(ROOT, 'dist/lesson'), { recursive: true });
  writeFileSync(
    join(ROOT, 'dist/lesson/index.html'),
    template.replaceAll(/(?:<!-- )?%([A-Z_]+)%(?: -->)?/g, (_, name) => parts[name] ?? ''),
  );
}
