import { core as loadedCore } from '../../native/core.ts';

export interface CoreInUse {
  readonly name: 'native' | 'wasm';
  /** For the WebAssembly core outside a browser: why it is in use, and how to get the native core. */
  readonly notice?: string;
}

/** Which core runs. It loads the core, if nothing has yet. */
export function core(): CoreInUse {
  const { name, notice } = loadedCore();
  return notice === undefined ? { name } : { name, notice };
}
