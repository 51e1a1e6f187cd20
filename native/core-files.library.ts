/** core-files.ts for the library, which carries the module in itself and has to look for the addon. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** scripts/build/library.mjs defines these: the module in base64, and a digest of the native code. */
declare const CORE_WASM: string;
declare const NATIVE_ID: string;

/** Where the package may be: around this file, or in a node_modules above a bundle. */
function* packageFolders(): Generator<string> {
  // A bundle that is an ES module has no `__dirname`.
  let folder = typeof __dirname === 'string' ? __dirname : dirname(process.argv[1] ?? '');
  yield join(folder, '../..');
  for (let last; folder !== last; [last, folder] = [folder, dirname(folder)]) {
    yield join(folder, 'node_modules/sha1scope');
  }
}

/** The build folder of a package with the same native code. Another's addon may not fit. */
export function buildFolder(): string | undefined {
  for (const folder of packageFolders()) {
    const id = join(folder, 'dist/engine/native-id.txt');
    if (existsSync(id) && readFileSync(id, 'utf8') === NATIVE_ID) return join(folder, 'build');
  }
  return undefined;
}

export const wasmModule = (): Uint8Array => Buffer.from(CORE_WASM, 'base64');
