// How the WebAssembly module and its tests are compiled. On Debian this takes clang-16, lld-16, wasi-libc and
// libclang-rt-16-dev-wasm32.
export const WASM_CC = 'clang-16';
export const WASM_FLAGS = ['--target=wasm32-wasi', '-msimd128'];
