// Runs a WebAssembly program with its arguments, as an emulator would.
import { readFileSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { WASI } from 'node:wasi';

const args = process.argv.slice(2);
const temporary = realpathSync(tmpdir());
const wasi = new WASI({ version: 'preview1', args, preopens: { [temporary]: temporary } });
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), wasi.getImportObject());
process.exitCode = wasi.start(instance);
