import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CC } from '../native/core/builds.ts';
import { REFERENCE } from '../reference.ts';
import { ROOT, testWith } from '../tools.ts';
import { expectCaught, exported, exportedExtremes, passes } from './modules.ts';

const test = testWith('go', 'gofmt', 'qemu-aarch64', 'qemu-x86_64', CC, REFERENCE);
const ON_ARM = 'GOARCH=arm64 go test -v -exec qemu-aarch64';
const kernelsIn = (output) => [...new Set(output.match(/(?<=--- PASS: \w+\/)[\w+]+/g))];

test('the module has no cgo, and is clean under gofmt, go vet and the race detector', () => {
  const folder = exported('go');
  expect(readdirSync(folder).filter((name) => name.endsWith('.c'))).toEqual([]);
  expect(passes(folder, `gofmt -l . ${ROOT}native/export ${ROOT}test/modules`)).toBe('');
  expect(readFileSync(join(folder, 'go.mod'), 'utf8')).not.toContain('require');
  passes(folder, 'export CGO_ENABLED=0; go vet; GOARCH=arm64 go vet');
  passes(folder, `CGO_ENABLED=1 CC=${CC} go test -race`);
});

test('it passes its tests on ARM, on an x86 without SHA-NI, and without its assembly', () => {
  const folder = exported('go');
  const portable = (isa) => [`portable+${isa}`, 'portable+scalar'];
  expect(kernelsIn(passes(folder, ON_ARM))).toEqual(['armv8+neon', ...portable('neon')]);
  const old = passes(folder, 'go test -v -exec "qemu-x86_64 -cpu Nehalem"');
  expect(kernelsIn(old)).toEqual(portable('sse2'));
  expect(kernelsIn(passes(folder, 'go test -v -tags purego'))).toEqual(['portable+scalar']);
});

test("every pair passes with no prefix, with a full one, and with a user's plan", () => {
  const folder = exportedExtremes('go');
  expect(passes(folder, 'gofmt -l .')).toBe('');
  passes(folder, `go vet; go test; ${ON_ARM}`);
});

test('its tests catch a dropped condition, a dropped DV and a skipped last block', () => {
  expectCaught(exported('go'), 'go test -vet=off', [
    ['kernels.go', /\tdead \|= .*\n/, ''],
    ['tables.go', /\[\]test\{\{[\d, ]+\}, (?=.*\n(.+\n)*\}\n$)/, '[]test{'],
    ['tables.go', /(II\(56,0\) \*\/ newDV\(65, \[80\]uint32\{)/, '$11 ^ '],
    ['check.go', 'mask |= 1 << tail.dv', 'mask |= 1 << tail.dv &^ 4'],
    ['check.go', 's.offset < done', 's.offset < done-BlockSize'],
  ]);
  expectCaught(exported('go'), ON_ARM, [
    ['kernels_arm64.s', /\tVORR .*\n/, ''],
    ['kernels_arm64.s', /\tKEEP_RESULT\n(?=\tLEAVE)/, ''],
  ]);
});
