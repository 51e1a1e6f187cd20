/** Bit planes in integer registers. The statements themselves come from bitslice/program.ts. */
import { compileSlices } from '../bitslice/program.ts';
import { sliceOf } from '../bitslice/slices.ts';
import { type Group, testsOf } from '../packing.ts';
import { type Line, ROUNDS } from './c-text.ts';

/** The rounds that are left once the schedule reaches word 67. */
const FIRST_ROUND = 13;

/** If `overlapped`, the block's own last rounds are spread evenly among the statements. */
export function bitsliceBody(groups: readonly Group[], overlapped: boolean): Line[] {
  const slices = groups.map((group) => sliceOf(testsOf([group])));
  const { statements, families } = compileSlices(slices);
  const total = statements.reduce((sum, { instructions }) => sum + instructions, 0);
  const body: Line[] = [
    {
      text: groups.length > 0 ? 'const schedule_bytes bytes = gather_bytes(slot);' : '(void)slot;',
    },
  ];

  let [round, done] = [FIRST_ROUND, 0];
  for (const { code, variable, instructions, slices: completed = [] } of statements) {
    const numbers = completed.map((slice) => slices.indexOf(slice));
    for (const at of numbers)
      body.push({ text: `/* Group ${at}: ${slices[at]!.name} */`, groups: [at] });
    body.push({
      text: numbers.length > 0 ? `${code} FINISH(${variable});` : code,
      groups: numbers,
    });
    done += instructions;
    const due = FIRST_ROUND + Math.ceil((done * (ROUNDS - FIRST_ROUND)) / total);
    for (; overlapped && round < due; round++)
      body.push({ text: `ROUND_OF_BOTH(${round}, SCALAR_REGISTER(${variable}));` });
    if (numbers.length > 0) body.push({ text: '' });
  }

  const [first, second, third, fourth] = families;
  const lanes = `(uint64_t)(${third} | ${fourth}) << 32 | ${first} | ${second}`;
  return [...body, { text: `return ${overlapped ? lanes : `dvs_in_lanes(${lanes})`};` }];
}
