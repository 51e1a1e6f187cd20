// Which instructions the driver runs between its marks, from qemu's log.
import { readFileSync } from 'node:fs';
import { fail } from '../build/run.mjs';
import { outputOf } from './targets.mjs';

/**
 * @typedef {{ address: number, text: string, conditional: boolean, jumps: boolean, target: number }} Instruction
 * @typedef {{ instructions: Instruction[], times: number }} Stretch
 *   Neighbouring instructions up to a branch that is taken, and how many times in a row they ran.
 */

/**
 * @param {import('./targets.mjs').Target} target
 * @param {string} program
 */
function disassemble({ triple, conditional, jumps }, program) {
  const listing = outputOf([`${triple}-objdump`, '-d', '--no-show-raw-insn', program]);
  const lines = listing.matchAll(/^ +([\da-f]+):\t(.*?)(?:\s+(?:\/\/|#) .*)?$/gm);
  const code = Array.from(lines, ([, address = '', text = '']) => ({
    address: parseInt(address, 16),
    text: text.replace(/\w+ <.*/, '0'),
    conditional: conditional.test(text),
    jumps: jumps.test(text),
    target: parseInt(/(\w+) </.exec(text)?.[1] ?? '', 16),
  }));
  return { code, mark: parseInt(/^(\w+) <mark>:/m.exec(listing)?.[1] ?? '', 16) };
}

/**
 * Gives a function that runs the driver, and returns its counts and its trace.
 * @param {import('./targets.mjs').Target} target
 * @param {string} driver
 */
export function tracer(target, driver) {
  const { code, mark } = disassemble(target, driver);
  const places = new Map(code.map(({ address }, at) => [address, at]));
  /** @param {number} address */
  const placeOf = (address) => places.get(address) ?? fail(`no instruction is at ${address}`);

  /**
   * Rebuilds the trace from qemu's log, which has only the start of each translation block. A block ends after a branch,
   * or earlier if it is long or meets the end of a page. The next block then starts before that branch.
   * @param {number[]} starts
   */
  function stretchesOf([first = 0, ...starts]) {
    /** @type {Stretch[]} */
    const stretches = [];
    let [from, at] = [placeOf(first), placeOf(first)];
    for (const start of starts) {
      let end = at;
      while (code[end]?.conditional === false && !code[end]?.jumps) end++;
      const next = placeOf(start);
      const goesOn = next > at && next <= end + 1 && code[end]?.target !== start;
      at = next;
      if (goesOn) continue;
      const last = stretches.at(-1);
      const { 0: head, length } = last?.instructions ?? [];
      if (last && head === code[from] && length === end + 1 - from) last.times++;
      else stretches.push({ instructions: code.slice(from, end + 1), times: 1 });
      from = next;
    }
    return stretches;
  }

  /**
   * @param {string} kernel
   * @param {'plain' | 'detect'} mode
   * @param {import('../../dist/native/timing.js').Messages} messages
   */
  return (kernel, mode, { data, lengths }) => {
    const log = `${driver}.log`;
    const emulator = [...target.emulator, '-d', 'exec,nochain', '-D', log];
    const command = [...emulator, driver, kernel, mode, ...Array.from(lengths, String)];
    const [blocks = 0, tailEntries = 0] = outputOf(command, { input: data }).split(' ').map(Number);
    const logged = readFileSync(log, 'latin1').matchAll(/\[\w+\/(\w+)\//g);
    const starts = Array.from(logged, ([, start = '']) => parseInt(start, 16));
    const trace = stretchesOf(starts.slice(starts.indexOf(mark), starts.lastIndexOf(mark) + 1));
    return { blocks, tailEntries, trace };
  };
}
