// For git.gypi: prints the linker's arguments for zlib, and for libdeflate if it can be linked.
// Static libraries come first, so that a packaged app needs neither to be installed. Electron
// exports no zlib of its own. SHA1SCOPE_INFLATE=zlib builds without libdeflate.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

/** Keeps a static library's symbols apart from those of the same name in Node. */
const HIDE = '-Wl,--exclude-libs,ALL';

/** @type {(name: string, header: string, call: string) => string[]} */
function findForCompiler(name, header, call) {
  const folder = mkdtempSync(join(tmpdir(), 'sha1scope-probe-'));
  const [compiler = 'cc', ...flags] = (process.env.CC || 'cc').split(' ');
  const probe = [...flags, '-shared', '-fPIC', '-o', join(folder, 'probe'), '-xc', '-'];
  const input = `#include <${header}>\nvoid probe(void) { (void)${call}; }\n`;
  const found = [[`-l:lib${name}.a`, HIDE], [`-l${name}`]].find(
    (link) => spawnSync(compiler, [...probe, ...link], { input }).status === 0,
  );
  rmSync(folder, { recursive: true });
  return found ?? [];
}

/** @type {(file: string) => string[]} */
function findOnWindows(file) {
  const folders = (process.env.LIB ?? '').split(delimiter);
  return folders.some((folder) => existsSync(join(folder, file))) ? [file] : [];
}

const windows = process.platform === 'win32';
const zlib = windows ? ['zlib.lib'] : findForCompiler('z', 'zlib.h', 'inflate(0, 0)');
if (zlib.length === 0) {
  console.error('sha1scope: cannot link zlib; install its headers (zlib1g-dev or zlib-devel)');
  process.exit(1);
}
const libdeflate =
  process.env.SHA1SCOPE_INFLATE === 'zlib'
    ? []
    : windows
      ? findOnWindows('deflate.lib')
      : findForCompiler('deflate', 'libdeflate.h', 'libdeflate_zlib_decompress_ex(0,0,0,0,0,0,0)');
console.log([...new Set([...zlib, ...libdeflate])].join(' '));
