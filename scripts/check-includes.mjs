// Part of `npm run lint`: keeps the includes of native/git running one way. A folder other than
// native/git may be named.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The folders and top files, lowest first. Each may include only itself and those before it. */
const LAYERS =
  'bytes findings settings statistics files inflate session objects links hashing packs indexes walks tasks receiving'.split(
    ' ',
  );

/** @param {string} path */
const layerOf = (path) => LAYERS.indexOf(path.split(/[./\\]/)[0] ?? '');

const folder = process.argv[2] ?? 'native/git';
const faults = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((file) => /\.(h|cc)$/.test(file))
  .flatMap((file) => {
    if (layerOf(file) < 0) return [`${file} is in no layer`];
    return [...readFileSync(join(folder, file), 'utf8').matchAll(/^#\s*include "(.*)"/gm)]
      .map(([, path = '']) => path)
      .filter((path) => !path.startsWith('hash/'))
      .filter((path) => !/^git\/\w/.test(path) || layerOf(path.slice(4)) > layerOf(file))
      .map((path) => `${file} includes ${path}, which is not below it`);
  });
for (const fault of faults) console.error(`${folder}/${fault}; see scripts/check-includes.mjs`);
process.exitCode = faults.length > 0 ? 1 : 0;
