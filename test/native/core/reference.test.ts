import { expect } from 'vitest';
import { DVS } from '../../../solver/index.ts';
import { maskOf } from '../../../solver/conditions.ts';
import { REFERENCE } from '../../reference.ts';
import { testWith } from '../../tools.ts';
import { askReference, CC } from './builds.ts';
import { BLOCK_SETS, blocksOf, publishedStep } from './fixtures.ts';

const test = testWith(CC, REFERENCE);

test("the derived vectors are the reference library's, in its order", () => {
  const rows = DVS.map((dv) => [dv.name, dv.index, publishedStep(dv), ...dv.difference].join(' '));
  expect(askReference(['vectors']).toString().trimEnd().split('\n')).toEqual(rows);
});

for (const [title, make] of Object.entries(BLOCK_SETS)) {
  test(`the table of conditions gives the reference library's mask on ${title}`, () => {
    const bytes = make();
    const masks = Uint32Array.from(blocksOf(bytes), maskOf);
    expect(askReference([], bytes).equals(Buffer.from(masks.buffer))).toBe(true);
  });
}
