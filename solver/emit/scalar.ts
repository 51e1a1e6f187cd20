/** One test a group, on the integer units. */
import { type Dialect, hex } from './c-text.ts';

export const scalar: Dialect = {
  accumulator: 'uint32_t dead = 0;',
  register: 'SCALAR_REGISTER',
  pieces([test]) {
    const { a, b, xor, mask } = test!;
    const differ = `bits_differ(slot, ${[...a, ...b].join(', ')})`;
    return [[`dead |= ${xor ? '~' : ''}${differ} & ${hex(mask)};`]];
  },
  deadMask: 'dead',
};
