// The checks of core.test.ts are worth something only if a broken core fails them.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { maskOf } from '../../../solver/conditions.ts';
import { ROOT, scratch, testWith } from '../../tools.ts';
import { ADDON_CORE, BUILDS, CC, CORE, edit, fixtureFile, linkHarness } from './builds.ts';
import { BLOCK_SETS, blocksOf, plants } from './fixtures.ts';

const test = testWith(CC);

/** The harness, with one source file compiled from a copy of its folder in which `file` is edited. */
function mutant(folder, source, file, pattern, replacement) {
  const copy = scratch();
  cpSync(folder, copy, { recursive: true });
  edit(join(copy, file), pattern, replacement);
  return linkHarness(BUILDS.addon, '-O0', '-iquote', copy, join(copy, source), ADDON_CORE);
}

for (const [what, file, pattern, replacement] of [
  [
    'one prefix condition is turned round',
    'kernels/portable-scalar-70.inc',
    /alive &= /,
    'alive &= ~',
  ],
  [
    'one tail condition is left out',
    'kernels/portable-scalar-70.inc',
    /(II\(56,0\) \*\/) TEST\(.*?\)/,
    '$1 NO_TEST',
  ],
]) {
  test(`the masks are found wrong if ${what}`, () => {
    const harness = mutant(
      join(ROOT, 'build/generated'),
      'kernels-portable-scalar-0.c',
      file,
      pattern,
      replacement,
    );
    const bytes = BLOCK_SETS['blocks that miss just one condition']();
    const masks = Uint32Array.from(blocksOf(bytes), maskOf);
    expect(() => harness('masks', fixtureFile(bytes), fixtureFile(masks))).toThrow(
      /portable\+scalar@70/,
    );
  });
}

for (const [what, source, file, pattern, replacement] of [
  [
    'a screen skips one step',
    'recompress/screen-scalar.c',
    'templates/screen-lanes.h',
    /STEP_BACKWARDS/,
    'if (t != 30) STEP_BACKWARDS',
  ],
  [
    'the general routine skips one step',
    'recompress/recompress.c',
    'recompress/recompress.c',
    /MIDDLE, 80/,
    'MIDDLE, 79',
  ],
  [
    'the run to the pivot is one step short',
    'recompress/recompress.c',
    'recompress/recompress.c',
    /\(int\)difference->pivot/g,
    '($& - ($& > MIDDLE))',
  ],
]) {
  test(`a planted attack is missed if ${what}`, () => {
    const harness = mutant(CORE, source, file, pattern, replacement);
    expect(() => harness('screens', fixtureFile(plants()))).toThrow(/, DV \d+/);
  });
}

for (const [what, source, file, pattern, replacement] of [
  [
    'the last lane is passed over',
    'many/batches.c',
    'many/batches.c',
    /if \(!ctx\)/,
    'if (!ctx || slot == width - 1)',
  ],
  [
    'the last batch is left when the lanes stop',
    'many/many.c',
    'many/batches.h',
    /sha1scope_tail_of_earlier_batch\(lanes, width\);/,
    '(void)width;',
  ],
  [
    'the queue is not emptied when the lanes stop',
    'many/many.c',
    'many/batches.h',
    /close_queue\(.*;/,
    '',
  ],
  [
    'an attack is blamed on the first message in the queue',
    'check/candidates.c',
    'check/candidates.c',
    /owners\[at\]/,
    'owners[0]',
  ],
]) {
  test(`an attack among many messages is missed if ${what}`, () => {
    const harness = mutant(CORE, source, file, pattern, replacement);
    expect(() => harness('planted', fixtureFile(plants()))).toThrow(/x\d+\+bitslice@\d+, DV \d+/);
  });
}
