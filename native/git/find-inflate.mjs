// For binding.gyp: prints the linker's arguments for zlib, and for libdeflate if it can be linked, or
// with --headers the folder of zlib's headers. Electron exports no zlib of its own.
// SHA1SCOPE_INFLATE=zlib builds without libdeflate, and =static takes it only as an archive, so that
// a packaged app does not need it to be installed.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const { arch, env, platform } = process;
const TRIPLET = `${arch}-windows-static`;

/** Keeps a static library's symbols apart from those of the same name in Node. */
const HIDE = '-Wl,--exclude-libs,ALL';

/**
 * The first of these ways to link that gives the source what it calls.
 * @type {(input: string, ways: string[][]) => string[]}
 */
function findForCompiler(input, ways) {
  const folder = mkdtempSync(join(tmpdir(), 'sha1scope-probe-'));
  const [compiler = 'cc', ...flags] = (env.CC || 'cc').split(' ');
  const probe = [...flags, '-shared', '-fPIC', '-o', join(folder, 'probe'), '-xc', '-'];
  const found = ways.find((way) => spawnSync(compiler, [...probe, ...way], { input }).status === 0);
  rmSync(folder, { recursive: true });
  return found ?? [];
}

/** The first of these paths that exists, as gyp reads it. @type {(paths: string[]) => string[]} */
const firstOf = (paths) =>
  paths
    .filter((path) => existsSync(path))
    .slice(0, 1)
    .map((path) => `"${path.replaceAll('\\', '/')}"`);

/** @typedef {{ zlib(): string[], libdeflate(): string[], headers?: string[], remedy?: string }} Source */

/** @type {Source} */
const system = {
  zlib: () =>
    findForCompiler('#include <zlib.h>\nvoid *probe = inflate;', [['-l:libz.a', HIDE], ['-lz']]),
  // Without the development package there is only the shared library, under its versioned name.
  libdeflate: () =>
    findForCompiler('int libdeflate_crc32(), (*probe)() = libdeflate_crc32;', [
      ['-l:libdeflate.a', HIDE],
      ...(env.SHA1SCOPE_INFLATE === 'static' ? [] : [['-l:libdeflate.so.0']]),
    ]),
  remedy: 'install its headers (zlib1g-dev or zlib-devel)',
};

const BREW = env.HOMEBREW_PREFIX || (arch === 'arm64' ? '/opt/homebrew' : '/usr/local');

/** Every Mac has zlib. Apple's linker takes an archive only by its path. @type {Source} */
const homebrew = {
  zlib: () => ['-lz'],
  libdeflate: () => firstOf([`${BREW}/opt/libdeflate/lib/libdeflate.a`]),
};

const VCPKG = `${env.VCPKG_ROOT || 'C:/vcpkg'}/installed/${TRIPLET}`;

/** zlib 1.3.2 renamed its library. @type {Source} */
const vcpkg = {
  headers: firstOf([`${VCPKG}/include`]),
  zlib: () => firstOf([`${VCPKG}/lib/zs.lib`, `${VCPKG}/lib/zlib.lib`]),
  libdeflate: () => firstOf([`${VCPKG}/lib/deflatestatic.lib`]),
  remedy: `run "vcpkg install zlib libdeflate --triplet ${TRIPLET}", and set VCPKG_ROOT`,
};

const source = platform === 'win32' ? vcpkg : platform === 'darwin' ? homebrew : system;
if (process.argv.includes('--headers')) {
  console.log(source.headers?.join(' ') ?? '');
} else {
  const zlib = source.zlib();
  if (zlib.length === 0) {
    console.error(`sha1scope: cannot link zlib; ${source.remedy}`);
    process.exit(1);
  }
  const libdeflate = env.SHA1SCOPE_INFLATE === 'zlib' ? [] : source.libdeflate();
  console.log([...new Set([...zlib, ...libdeflate])].join(' '));
}
