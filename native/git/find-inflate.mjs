// For binding.gyp: prints the linker's arguments for zlib, and for libdeflate if it can be linked, or
// with --headers the folder of zlib's headers. Electron exports no zlib of its own.
// SHA1SCOPE_INFLATE=zlib builds without libdeflate, and =static takes it only as an archive, so that
// a packaged app does not need it to be installed.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const { arch, env, platform } = process;

/** The first of these paths that exists, as gyp reads it. @param {string[]} paths */
function firstOf(...paths) {
  const found = paths.find((path) => existsSync(path));
  return found ? [`"${found.replaceAll('\\', '/')}"`] : [];
}

/** The first of these ways to link that gives the source what it calls. @type {(input: string, ways: string[][]) => string[]} */
function firstThatLinks(input, ways) {
  const [compiler = 'cc', ...flags] = (env.CC || 'cc').split(' ');
  const probe = [...flags, '-shared', '-fPIC', '-o', '/dev/null', '-xc', '-'];
  return ways.find((way) => spawnSync(compiler, [...probe, ...way], { input }).status === 0) ?? [];
}

function fromSystem() {
  // This keeps a static library's symbols apart from those of the same name in Node.
  const hide = '-Wl,--exclude-libs,ALL';
  const source = '#include <zlib.h>\nvoid *probe = inflate;';
  const zlib = firstThatLinks(source, [['-l:libz.a', hide], ['-lz']]);
  // Without the development package there is only the shared library, under its versioned name.
  const libdeflate = firstThatLinks('int libdeflate_crc32(), (*probe)() = libdeflate_crc32;', [
    ['-l:libdeflate.a', hide],
    ...(env.SHA1SCOPE_INFLATE === 'static' ? [] : [['-l:libdeflate.so.0']]),
  ]);
  return { zlib, libdeflate, remedy: 'install its headers (zlib1g-dev or zlib-devel)' };
}

/** Every Mac has zlib. Apple's linker takes an archive only by its path. */
function fromHomebrew() {
  const prefix = env.HOMEBREW_PREFIX || (arch === 'arm64' ? '/opt/homebrew' : '/usr/local');
  return { zlib: ['-lz'], libdeflate: firstOf(`${prefix}/opt/libdeflate/lib/libdeflate.a`) };
}

function fromVcpkg() {
  const triplet = `${arch}-windows-static`;
  const folder = `${env.VCPKG_ROOT || 'C:/vcpkg'}/installed/${triplet}`;
  return {
    headers: firstOf(`${folder}/include`),
    // zlib 1.3.2 renamed its library.
    zlib: firstOf(`${folder}/lib/zs.lib`, `${folder}/lib/zlib.lib`),
    libdeflate: firstOf(`${folder}/lib/deflatestatic.lib`),
    remedy: `run "vcpkg install zlib libdeflate --triplet ${triplet}", and set VCPKG_ROOT`,
  };
}

/** @type {Record<string, () => { zlib: string[], libdeflate: string[], headers?: string[], remedy?: string }>} */
const SOURCES = { win32: fromVcpkg, darwin: fromHomebrew };
const { zlib, libdeflate, headers = [], remedy } = (SOURCES[platform] ?? fromSystem)();
if (zlib.length === 0) {
  console.error(`sha1scope: cannot link zlib; ${remedy}`);
  process.exit(1);
}
const libraries = new Set([...zlib, ...(env.SHA1SCOPE_INFLATE === 'zlib' ? [] : libdeflate)]);
console.log((process.argv.includes('--headers') ? headers : [...libraries]).join(' '));
