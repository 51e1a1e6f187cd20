/** Where the two cores are. The library may be moved by a bundler: see core-files.library.ts. */
import { readFileSync } from 'node:fs';
import { packageFile } from './package-root.ts';

/** The folder in which the addon is built, unless that is out of reach. */
export const buildFolder = (): string | undefined => packageFile('build');

export const wasmModule = (): Uint8Array =>
  readFileSync(packageFile('native', 'wasm', 'core.wasm'));
