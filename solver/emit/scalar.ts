/** One test a group, on the integer units. With two accumulators, none needs a negation. */
import { type Dialect, hex } from './c-text.ts';

export const scalar: Dialect = {
  accumulator: 'uint32_t dead = 0, alive = UINT32_MAX;',
  register: 'SCALAR_REGISTER',
  pieces([test]) {
    const { a, b, xor, mask } = test!;
    const differ = `bits_differ(slot, ${[...a, ...b].join(', ')})`;
    return [[xor ? `alive &= ${differ} | ~${hex(mask)};` : `dead |= ${differ} & ${hex(mask)};`]];
  },
  deadMask: '(dead | ~alive)',
};
