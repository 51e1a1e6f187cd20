import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { builtInKernel, chooseKernel, resolveKernel } from '../../engine/kernels.ts';
import { readSetting, writeSetting } from '../../engine/settings.ts';
import { scratch } from '../tools.ts';

const FOREIGN = process.arch === 'arm64' ? 'shani+sse2@32' : 'armv8+neon@20';

beforeEach(() => void (process.env.SHA1SCOPE_HOME = scratch()));

test('a chosen kernel is the default until it is cleared, and a named one beats it', () => {
  expect(chooseKernel('portable+scalar@0')).toBeUndefined();
  expect(resolveKernel().id).toBe('portable+scalar@0');
  expect(resolveKernel(builtInKernel().id)).toBe(builtInKernel());
  chooseKernel(null);
  expect(resolveKernel()).toBe(builtInKernel());
});

test('a choice made on another kind of CPU is ignored here, and kept for that one', () => {
  writeSetting('kernel', FOREIGN);
  expect(resolveKernel()).toBe(builtInKernel());
  expect(readSetting('kernel')).toBe(FOREIGN);
  expect(() => chooseKernel(FOREIGN)).toThrow('this CPU cannot run');
});

test('a damaged setting counts as unset', () => {
  chooseKernel('portable+scalar@0');
  writeFileSync(join(process.env.SHA1SCOPE_HOME, 'settings/kernel.json'), '"portable+sca');
  expect(resolveKernel()).toBe(builtInKernel());
});

test('a choice that cannot be saved holds for this process, with a notice', () => {
  process.env.SHA1SCOPE_HOME = join(scratch(), 'file');
  writeFileSync(process.env.SHA1SCOPE_HOME, '');
  expect(chooseKernel('portable+scalar@0')).toMatch(/not saved.*SHA1SCOPE_HOME/);
  expect(resolveKernel().id).toBe('portable+scalar@0');
});
