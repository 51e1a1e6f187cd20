import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportLibrary } from '../../../engine/export/export.ts';
import { withFallbacks } from '../../../engine/export/kernel-choice.ts';
import { builtInKernel } from '../../../engine/kernels.ts';
import { defaultKernelsIn } from '../../../solver/dispatch.ts';
import { codeOf } from '../../../solver/emit/code.ts';
import { kernelId, shippedPlan } from '../../../solver/index.ts';
import { ROOT, scratch, sha1scope } from '../../tools.ts';

const read = (...path) => readFileSync(join(...path), 'utf8');
const filesBelow = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(folder.length + 1))
    .sort();

test('the command lists exactly the files it wrote, and the header names the plan', () => {
  const folder = join(scratch(), 'new/folder');
  const { status, stdout } = sha1scope(['export', '-o', folder, '--json']);
  expect(status).toBe(0);
  const { id } = builtInKernel();
  const files = filesBelow(folder);
  expect(JSON.parse(stdout)).toEqual({ kernel: id, kernels: [id], unused: [], files });
  expect(read(folder, 'sha1dc/sha1.h')).toContain(`- ${id}, from the shipped plan.`);
  expect(filesBelow(folder).filter((path) => /\{\{\w+\}\}/.test(read(folder, path)))).toEqual([]);
});

test('the exported source is the source that the addon was compiled from', () => {
  const directory = scratch();
  const { files } = exportLibrary({ directory });
  const kernels = files.filter((path) => path.startsWith('src/kernels/'));
  expect(kernels.length).toBeGreaterThan(2);
  for (const path of kernels)
    expect(read(directory, path)).toBe(read(ROOT, 'build/generated', path.slice(4)));
  const core = filesBelow(join(ROOT, 'native/hash')).filter((path) => !/^wasm|^pacing/.test(path));
  for (const path of core)
    expect(read(directory, 'src', path)).toBe(read(ROOT, 'native/hash', path));
});

test('WebAssembly code is exported only with one of its kernels', () => {
  const hasIt = (kernel) => {
    const directory = scratch();
    exportLibrary({ kernel, single: true, directory });
    return read(directory, 'sha1dc-fast.c').includes('wasm_simd128.h');
  };
  expect([hasIt([]), hasIt('portable+simd128')]).toEqual([false, true]);
});

test.each(defaultKernelsIn('c'))(
  'an export of $compress+$isa has an ARM kernel, an x86 one and plain C',
  (spec) => {
    const ids = withFallbacks([codeOf({ ...spec, budget: 10 })]).map(kernelId);
    expect(ids).toContain(kernelId({ ...spec, budget: 10 }));
    expect(ids.at(-1)).toMatch(/^portable\+scalar/);
    const other = process.arch === 'x64' ? /^armv8\+bitslice/ : /^shani\+bitslice/;
    expect(ids.filter((id) => other.test(id))).toHaveLength(1);
  },
);

/** The C names of the kernels that an export's dispatch tries, in order. */
const preferred = (folder, use) =>
  read(folder, 'src/kernel-list.c')
    .split(`preferred_${use}`)[1]
    .split('};')[0]
    .match(/(?<=&)\w+/g);

test('every kernel that is named comes before the defaults, and the better before the other', () => {
  const folder = scratch();
  const ids = ['portable+avx2@9', 'avx2x8+bitslice@20', 'armv8+neon@7', 'shani+sse2@8'];
  const args = ids.flatMap((id) => ['--kernel', id]);
  const { stdout } = sha1scope(['export', ...args, '-o', folder, '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ kernel: ids[0], kernels: ids, unused: [] });
  expect(preferred(folder, 'for_one').slice(0, 4)).toEqual([
    'shani_sse2_8',
    'portable_avx2_9',
    'armv8_neon_7',
    'avx2x8_bitslice_20',
  ]);
  expect(preferred(folder, 'for_many')[0]).toBe('avx2x8_bitslice_20');
  expect(preferred(folder, 'without_full_avx2')[0]).toBe('avx2x8_bitslice_20');
});

test('a kernel that no CPU would pick is carried, and the command says so', () => {
  const folder = scratch();
  const ids = ['shani+sse2@8', 'shani+sse2@9', 'shani+sse2@8', 'portable+scalar'];
  const { stdout } = sha1scope(['export', '--kernel', ...ids, '-o', folder]);
  expect(stdout.match(/No CPU will pick \S+/g)).toEqual(['No CPU will pick shani+sse2@9:']);
  expect(preferred(folder, 'for_one').filter((name) => name.startsWith('shani'))).toHaveLength(2);
  expect(preferred(folder, 'for_many').at(-1)).toMatch(/^portable_scalar/);
});

test('where AVX2 runs in halves, two SHA chains come before its lanes', () => {
  const directory = scratch();
  exportLibrary({ kernel: 'shani+sse2', directory });
  const widest = (use) =>
    preferred(directory, use)
      .slice(0, 3)
      .map((name) => name.split('_')[0]);
  expect(widest('for_many')).toEqual(['avx512x16', 'avx2x8', 'shanix2']);
  expect(widest('without_full_avx2')).toEqual(['avx512x16', 'shanix2', 'avx2x8']);
});

test('it carries one plan for each ISA', () => {
  const [x86, arm] = ['sse2', 'neon'].map((isa) => ({ isa, ...shippedPlan(isa, 3) }));
  const directory = scratch();
  const { kernels } = exportLibrary({ plan: [x86, arm], kernel: 'portable+sse2', directory });
  expect(kernels).toEqual(['portable+sse2@3', 'armv8+neon@3']);
  expect(() => exportLibrary({ plan: [x86, x86], directory })).toThrow('two plans are for sse2');
});

test("a second export replaces the first one's files and keeps the user's", () => {
  const directory = scratch();
  writeFileSync(join(directory, 'notes.txt'), 'mine');
  exportLibrary({ kernel: 'shani+avx2@9', directory });
  const { files } = exportLibrary({ kernel: 'armv8+neon', directory });
  expect(filesBelow(directory)).toEqual([...files, 'notes.txt'].sort());
  expect(read(directory, 'notes.txt')).toBe('mine');
});

test('a source that is no longer exported takes its object and its emptied folder with it', () => {
  const directory = scratch();
  exportLibrary({ kernel: 'portable+simd128', directory });
  writeFileSync(join(directory, 'src/wasm/simd128.o'), 'compiled');
  exportLibrary({ directory });
  expect(existsSync(join(directory, 'src/wasm'))).toBe(false);
});

test.each(['Makefile', 'LICENSE', 'README.md', 'src', '.sha1scope-export.json'])(
  "with the user's own %s in the folder, nothing is written",
  (name) => {
    const directory = scratch();
    writeFileSync(join(directory, name), 'mine');
    expect(() => exportLibrary({ directory })).toThrow(`${join(directory, name)}`);
    expect(readdirSync(directory)).toEqual([name]);
    expect(read(directory, name)).toBe('mine');
  },
);

test('a file that was edited since the last export is neither replaced nor removed', () => {
  const directory = scratch();
  exportLibrary({ kernel: 'shani+avx2@9', directory });
  writeFileSync(join(directory, 'src/kernels/shani-avx2-9.inc'), 'edited');
  expect(() => exportLibrary({ kernel: 'shani+avx2@9', directory })).toThrow(
    /shani-avx2-9.inc is in the way/,
  );
  exportLibrary({ directory });
  expect(read(directory, 'src/kernels/shani-avx2-9.inc')).toBe('edited');
});

test('nothing is written through a link', () => {
  const [directory, elsewhere] = [scratch(), scratch()];
  symlinkSync(elsewhere, join(directory, 'src'));
  expect(() => exportLibrary({ directory })).toThrow(/is in the way/);
  expect(readdirSync(elsewhere)).toEqual([]);
});

test.each([
  [['--kernel', 'shani+neon'], /there is no kernel "shani\+neon"/],
  [['--kernel', 'fast'], /there is no kernel "fast"/],
  [['--kernel', 'portable+scalar@63'], /no kernel for budget 63; the next below is 60/],
  [['--kernel', 'fast', '--kernel', 'shani+sse2'], /there is no kernel "fast"/],
  [['--prefix', 'mine'], /only a single file takes a prefix; add --single/],
  [['--minimal'], /only a single file can be minimal; add --single/],
  [['--single', '--minimal', '--kernel', 'avx2x8+bitslice'], /@44 hashes many messages at once/],
  [
    ['--single', '--minimal', '--kernel', 'portable+sse2', 'shani+sse2'],
    /@20 is for the same architecture as shani/,
  ],
  [['--single', '--prefix', 'my-sha1'], /"my-sha1" cannot begin a name in C/],
  [['--single', '--prefix', ''], /"" cannot begin a name in C/],
  [['--lang', 'go', '--kernel', 'avx2x8+bitslice'], /there is no avx2x8\+bitslice kernel in Go/],
  [['--lang', 'rust', '--single'], /only C can be a single file/],
  [['--lang', 'rust', '--module', 'x'], /only Go has a module path/],
  [['--lang', 'go', '--module', 'a\nrequire b'], /is not the path of a Go module/],
])('export %j fails in one line, and makes no folder', (args, message) => {
  const folder = join(scratch(), 'out');
  const { status, stderr } = sha1scope(['export', '-o', folder, ...args]);
  expect([status, stderr.trimEnd().split('\n').length, existsSync(folder)]).toEqual([1, 1, false]);
  expect(stderr).toMatch(message);
});

test('a file where the folder should be gets a clear error', () => {
  const parent = scratch();
  mkdirSync(join(parent, 'a'));
  writeFileSync(join(parent, 'a/file'), '');
  expect(() => exportLibrary({ directory: join(parent, 'a/file') })).toThrow(
    /cannot export to .*: not a directory/,
  );
});
