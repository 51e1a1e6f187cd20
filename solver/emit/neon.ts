/** NEON's cmtst turns any bit of each lane into a mask in one instruction. */
import { loadsOf } from '../packing.ts';
import { bitConstant, type Dialect, hex, laneConstant, shared } from './c-text.ts';

export const neon: Dialect = {
  accumulator: 'uint32x4_t dead = vdupq_n_u32(0);',
  temporaries: 'uint32x4_t x, y;',
  register: 'VECTOR_REGISTER',
  pieces(group) {
    const [first, second] = loadsOf(group);
    const dvs = laneConstant(group, ({ mask }) => hex(mask));
    const ifDiffer = laneConstant(group, ({ mask, xor }) => hex(xor ? 0 : mask));
    const ifEqual = laneConstant(group, ({ mask, xor }) => hex(xor ? mask : 0));
    const xor = shared(group, (test) => test.xor);
    const ruledOut =
      xor === undefined
        ? `vbslq_u32(x ^ y, ${ifDiffer}, ${ifEqual})`
        : `${xor ? '~' : ''}(x ^ y) & ${dvs}`;
    return [
      [
        `x = vtstq_u32(words4(slot, ${first}), ${laneConstant(group, ({ a }) => bitConstant(a[1]))});`,
        `y = vtstq_u32(words4(slot, ${second}), ${laneConstant(group, ({ b }) => bitConstant(b[1]))});`,
        `dead |= ${ruledOut};`,
      ],
    ];
  },
  deadMask: 'or_lanes4(dead)',
};
