// Bundles the library: one file for Node and its kin, one for browsers, and a few lines for each way
// of loading an entry. They all share that one copy, so there is one `CollisionError` and one core.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, resolve } from 'node:path';
import { digestOf, filesIn, write } from './files.mjs';

/** @import { OutputOptions, Plugin } from 'rolldown' */

/**
 * The X.browser.ts or X.library.ts that takes the place of an imported X.ts, if there is one.
 * @type {(kind: 'browser' | 'library', id: string, importer?: string) => string | null}
 */
export function twinOf(kind, id, importer = '') {
  const twin = join(dirname(importer), id).replace(/\.ts$/, `.${kind}.ts`);
  return id.startsWith('.') && twin.endsWith(`.${kind}.ts`) && existsSync(twin) ? twin : null;
}

/** The WebAssembly core, as the constant that a bundle defines. */
export const inlinedCore = () => ({
  CORE_WASM: JSON.stringify(readFileSync('native/wasm/core.wasm', 'base64')),
});

/**
 * Lets users bundle the library again, by removing `import.meta` and each `require` of Node's modules, which bundlers
 * break. The library loads only Node's own modules and absolute paths, so it need not know where it lies.
 * @type {Plugin}
 */
const movable = {
  name: 'movable',
  transform(source, id) {
    const code = source.replaceAll('createRequire(import.meta.url)', "createRequire('/')");
    if (code.includes('import.meta.')) this.error(`${id} would not work in a moved bundle`);
    return code;
  },
  renderChunk: (code) => code.replaceAll('require("node:', 'process.getBuiltinModule("node:'),
};

/**
 * Bundles a main entry, with `sha1scope/crypto` as one more export.
 * @type {(kind: 'browser' | 'library', main: string, nativeId: string, output: OutputOptions) => Promise<void>}
 */
async function bundle(kind, main, nativeId, output) {
  const { build } = await import('rolldown');
  const crypto = "export { default as cryptoEntry } from './crypto.ts';";
  /** @type {Plugin} */
  const entries = {
    name: 'entries',
    resolveId: (id, importer) => twinOf(kind, id, importer),
    transform: (code, id) => (relative(main, id) === '' ? code + crypto : null),
  };
  await build({
    input: main,
    platform: kind === 'library' ? 'node' : 'browser',
    external: /^node:/,
    plugins: [entries, kind === 'library' && movable],
    transform: { define: { ...inlinedCore(), NATIVE_ID: JSON.stringify(nativeId) } },
    treeshake: { moduleSideEffects: 'no-external' },
    // The bundle is not split, so that a process that briefly runs out of file descriptors has no chunk left to load.
    output: { codeSplitting: false, comments: false, exports: 'named', ...output },
  });
}

/** A small CommonJS file for ES modules to import, since Node scans the whole text of an imported one for its exports. */
const ENTRIES = `const library = require('./library.cjs');
module.exports = { index: library.default, crypto: library.cryptoEntry };`;

/** Writes the files that package.json's `exports` names. @param {string} nativeId */
function writeEntries(nativeId) {
  /** @type {(name: string, ...lines: string[]) => void} */
  const file = (name, ...lines) => write(`dist/engine/${name}`, lines.join('\n'));
  file('native-id.txt', nativeId);
  file('entries.cjs', ENTRIES);
  const entries = createRequire(import.meta.url)(resolve('dist/engine/entries.cjs'));
  /** @type {(value: string, name: string) => string} */
  const exporting = (value, name) =>
    `export const { ${Object.keys(entries[name]).join(', ')} } = ${value};\nexport default ${value};`;
  const browser = "import { cryptoEntry } from './browser.js';";
  file('crypto.browser.js', browser, exporting('cryptoEntry', 'crypto'));
  for (const name of Object.keys(entries)) {
    file(`${name}.js`, "import entries from './entries.cjs';", exporting(`entries.${name}`, name));
    const module = `'./${name}.js'`;
    file(`${name}.d.cts`, `export * from ${module};`, `export { default } from ${module};`);
    file(
      `${name}.cjs`,
      `const entry = require('./entries.cjs').${name};`,
      "module.exports = Object.defineProperty({ ...entry, default: entry }, '__esModule', { value: true });",
    );
  }
}

export async function bundleLibrary() {
  const nativeId = digestOf(filesIn('native'));
  await bundle('browser', 'engine/browser.ts', nativeId, { file: 'dist/engine/browser.js' });
  await bundle('library', 'engine/index.ts', nativeId, {
    file: 'dist/engine/library.cjs',
    format: 'cjs',
    strict: true,
    esModule: false,
    generatedCode: { symbols: false },
  });
  writeEntries(nativeId);
}
