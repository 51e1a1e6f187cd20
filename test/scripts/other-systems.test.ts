/** What gyp makes of binding.gyp for systems that are not this one. Nothing is compiled. */
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { preloading, ROOT, scratch, testWith, write } from '../tools.ts';

const GYP = join(ROOT, 'node_modules/node-gyp');
const NODE = dirname(dirname(realpathSync(process.execPath)));
const COMMON = join(NODE, 'include/node/common.gypi');
const test = testWith('python3', COMMON);

/** The environment in which Node passes for that of another system. */
function pretending(platform, more) {
  const values = { platform: { value: platform }, arch: { value: 'x64' } };
  const NODE_OPTIONS = preloading(`Object.defineProperties(process, ${JSON.stringify(values)})`);
  return { ...process.env, SHA1SCOPE_INFLATE: '', NODE_OPTIONS, ...more };
}

function folderWith(...files) {
  const folder = join(scratch(), 'two words');
  for (const file of files) write(join(folder, file), '');
  return folder;
}

/** Runs gyp as node-gyp would, in a copy, and gives our two targets with all their settings. */
function targets({ OS, env, defaults = {} }) {
  const cwd = scratch();
  for (const path of ['binding.gyp', 'native/git/find-inflate.mjs', 'scripts/build']) {
    cpSync(join(ROOT, path), join(cwd, path), { recursive: true });
  }
  const addonApi = 'node_modules/node-addon-api';
  cpSync(join(ROOT, addonApi), join(cwd, addonApi), { recursive: true });
  const variables = { ...process.config.variables, OS, target_arch: 'x64', node_with_ltcg: true };
  const text = (_, value) => (typeof value === 'boolean' ? String(value) : value);
  const target_defaults = { default_configuration: 'Release', ...defaults };
  write(join(cwd, 'config.gypi'), JSON.stringify({ variables, target_defaults }, text));
  const defines = {
    OS,
    clang: Number(OS === 'mac'),
    library: 'shared_library',
    node_engine: 'v8',
    node_gyp_dir: GYP,
    node_lib_file: 'node.lib',
    node_root_dir: NODE,
    standalone_static_library: 1,
  };
  const args = [
    ...['config.gypi', join(GYP, 'addon.gypi'), COMMON].map((path) => `-I${path}`),
    ...Object.entries(defines).map(([name, value]) => `-D${name}=${value}`),
    ...'binding.gyp --depth=. --no-parallel -f gypd'.split(' '),
  ];
  execFileSync('python3', ['-B', join(GYP, 'gyp/gyp_main.py'), ...args], { cwd, env });
  const toJson =
    'import ast, json; print(json.dumps(ast.literal_eval(open("binding.gypd").read())))';
  return JSON.parse(execFileSync('python3', ['-c', toJson], { cwd })).targets;
}

test("Visual Studio is told to use clang and C++20 with no /LTCG, and vcpkg's zlib before Node's", () => {
  const installed = 'installed/x64-windows-static';
  const files = ['lib/zs.lib', 'lib/deflatestatic.lib', 'include/zlib.h'];
  const VCPKG_ROOT = folderWith(...files.map((file) => `${installed}/${file}`));
  const env = pretending('win32', { VCPKG_ROOT });
  const [hash, addon] = targets({ OS: 'win', env, defaults: { msbuild_toolset: 'v143' } });
  for (const { configurations } of [hash, addon]) {
    const { msbuild_toolset, msvs_settings } = configurations.Release;
    const { VCCLCompilerTool: compiler, VCLibrarianTool, VCLinkerTool } = msvs_settings;
    expect(msbuild_toolset).toBe('ClangCL');
    expect(compiler).toMatchObject({ WholeProgramOptimization: 'false', EnablePREfast: 'false' });
    expect(compiler.AdditionalOptions.findLast((flag) => /std:/.test(flag))).toBe('/std:c++20');
    for (const tool of [VCLibrarianTool, VCLinkerTool]) {
      expect(tool.AdditionalOptions.join(' ')).not.toContain('LTCG');
    }
  }
  const folder = `${VCPKG_ROOT}/${installed}`;
  expect(addon.libraries.slice(0, 2)).toEqual(files.slice(0, 2).map((lib) => `${folder}/${lib}`));
  expect(addon.configurations.Release.include_dirs).toContain(`${folder}/include`);
  expect(addon.configurations.Release.defines).toContain('SHA1SCOPE_LIBDEFLATE');
});

test('on Windows, a missing zlib gets its remedy', () => {
  const env = pretending('win32', { VCPKG_ROOT: scratch() });
  const run = spawnSync(process.execPath, ['native/git/find-inflate.mjs'], { cwd: ROOT, env });
  expect([run.status, String(run.stderr)]).toEqual([1, expect.stringContaining('vcpkg install')]);
});

test("an Intel Mac builds for macOS 11, with Homebrew's static libdeflate", () => {
  const HOMEBREW_PREFIX = folderWith('opt/libdeflate/lib/libdeflate.a');
  const [hash, addon] = targets({ OS: 'mac', env: pretending('darwin', { HOMEBREW_PREFIX }) });
  for (const { configurations } of [hash, addon]) {
    expect(configurations.Release.xcode_settings).toMatchObject({
      CLANG_CXX_LANGUAGE_STANDARD: 'c++20',
      GCC_OPTIMIZATION_LEVEL: '2',
      MACOSX_DEPLOYMENT_TARGET: '11.0',
    });
  }
  expect(addon.libraries).toEqual(['-lz', `${HOMEBREW_PREFIX}/opt/libdeflate/lib/libdeflate.a`]);
});

testWith('/usr/lib/x86_64-linux-gnu/libdeflate.so.0')(
  "without libdeflate's development files its shared library is linked, but not into a packaged app",
  () => {
    const compiler = join(scratch(), 'cc');
    write(compiler, 'case "$*" in *libdeflate.a* | *-ldeflate*) exit 1;; esac; exec cc "$@"');
    const found = (SHA1SCOPE_INFLATE) => {
      const env = { ...process.env, CC: `sh ${compiler}`, SHA1SCOPE_INFLATE };
      return String(
        execFileSync(process.execPath, ['native/git/find-inflate.mjs'], { cwd: ROOT, env }),
      );
    };
    expect(found('')).toContain('-l:libdeflate.so.0');
    expect(found('static')).not.toContain('deflate');
  },
);
