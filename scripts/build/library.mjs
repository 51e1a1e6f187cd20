// Bundles the library: one file for Node and its kin, one for browsers, and a few lines for each way
// of loading an entry. They all share that one copy, so there is one `CollisionError` and one core.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { ROOT } from './run.mjs';
import { filesIn } from './stamps.mjs';

const FOLDER = join(ROOT, 'dist/engine');

/**
 * The X.browser.ts or X.library.ts that takes the place of an imported X.ts, if there is one.
 * @param {'browser' | 'library'} kind
 * @param {string} id
 */
export function twinOf(kind, id, importer = '') {
  const twin = join(dirname(importer), id).replace(/\.ts$/, `.${kind}.ts`);
  return id.startsWith('.') && twin.endsWith(`.${kind}.ts`) && existsSync(twin) ? twin : null;
}

/**
 * A main entry, with `sha1scope/crypto` as one more export.
 * @param {'browser' | 'library'} kind
 * @param {string} main
 * @returns {import('rolldown').Plugin}
 */
const bothEntries = (kind, main) => ({
  name: 'both-entries',
  resolveId: (id, importer) => (id === 'entries' ? '\0entries' : twinOf(kind, id, importer)),
  load(id) {
    if (id !== '\0entries') return null;
    const [first, second] = [main, 'engine/crypto.ts'].map((path) =>
      JSON.stringify(join(ROOT, path)),
    );
    return `export * from ${first}; export { default } from ${first};
      export { default as cryptoEntry } from ${second};`;
  },
});

/**
 * Lets users bundle the library again, by removing `import.meta` and each `require` of Node's modules, which bundlers
 * break. The library loads only Node's own modules and absolute paths, so it need not know where it lies.
 * @type {import('rolldown').Plugin}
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
 * @param {import('rolldown').Plugin[]} plugins
 * @param {string} nativeId
 * @param {import('rolldown').OutputOptions} output
 */
async function bundle(plugins, nativeId, output) {
  const { build } = await import('rolldown');
  const module = readFileSync(join(ROOT, 'native/wasm/core.wasm'), 'base64');
  await build({
    cwd: ROOT,
    input: 'entries',
    platform: output.format === 'cjs' ? 'node' : 'browser',
    external: /^node:/,
    plugins,
    transform: {
      define: { CORE_WASM: JSON.stringify(module), NATIVE_ID: JSON.stringify(nativeId) },
    },
    treeshake: { moduleSideEffects: 'no-external' },
    // The bundle is not split, so that a process that briefly runs out of file descriptors has no chunk left to load.
    output: { codeSplitting: false, comments: false, exports: 'named', ...output },
  });
}

/** A small CommonJS file for ES modules to import, since Node scans the whole text of an imported one for its exports. */
const ENTRIES = `const library = require('./library.cjs');
module.exports = { index: library.default, crypto: library.cryptoEntry };\n`;

/**
 * The files that package.json's `exports` names.
 * @param {Record<string, object>} entries
 * @returns {[string, string][]}
 */
function entryFiles(entries) {
  /** @param {string} value @param {object} entry */
  const exporting = (value, entry = {}) =>
    `export const { ${Object.keys(entry).join(', ')} } = ${value};\nexport default ${value};\n`;
  const browser = `import { cryptoEntry } from './browser.js';\n`;
  /** @type {[string, string][]} */
  const files = [['crypto.browser.js', browser + exporting('cryptoEntry', entries.crypto)]];
  for (const [name, entry] of Object.entries(entries)) {
    const required = `const entry = require('./entries.cjs').${name};
module.exports = Object.defineProperty({ ...entry, default: entry }, '__esModule', { value: true });\n`;
    files.push(
      [
        `${name}.js`,
        `import entries from './entries.cjs';\n${exporting(`entries.${name}`, entry)}`,
      ],
      [`${name}.cjs`, required],
      [`${name}.d.cts`, `export * from './${name}.js';\nexport { default } from './${name}.js';\n`],
    );
  }
  return files;
}

export async function bundleLibrary() {
  const hash = createHash('sha256');
  for (const file of filesIn('native')) hash.update(readFileSync(join(ROOT, file)));
  const nativeId = hash.digest('hex');
  await bundle([bothEntries('library', 'engine/index.ts'), movable], nativeId, {
    file: join(FOLDER, 'library.cjs'),
    format: 'cjs',
    strict: true,
    esModule: false,
    generatedCode: { symbols: false },
  });
  await bundle([bothEntries('browser', 'engine/browser.ts')], nativeId, {
    file: join(FOLDER, 'browser.js'),
  });
  writeFileSync(join(FOLDER, 'native-id.txt'), nativeId);
  writeFileSync(join(FOLDER, 'entries.cjs'), ENTRIES);
  const entries = createRequire(import.meta.url)(join(FOLDER, 'entries.cjs'));
  for (const [name, text] of entryFiles(entries)) writeFileSync(join(FOLDER, name), text);
}
