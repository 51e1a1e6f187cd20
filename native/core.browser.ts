/** In a browser the core is always WebAssembly. Its bytes are in the bundle, so nothing is fetched. */
import type { Core } from './binding.ts';
import { decode } from './bytes.ts';
import { wasmBinding } from './wasm/binding.ts';

/** In base64. scripts/build/library.mjs defines it. */
declare const CORE_WASM: string;

let loaded: Core | undefined;

export const core = (): Core =>
  (loaded ??= { name: 'wasm', binding: wasmBinding(decode(CORE_WASM, 'base64')) });
