/** Which instructions the driver runs between its marks, from qemu's log. */
import { readFileSync } from 'node:fs';
import type { Messages } from '../../native/timing.ts';
import { buildDriver, outputOf, type Target } from './targets.ts';

/** Neighbouring instructions up to a branch that is taken, and how many times in a row they ran. */
export interface Stretch {
  readonly instructions: ReturnType<typeof disassemble>['code'];
  times: number;
}

function disassemble({ triple, conditional, jumps }: Target, program: string) {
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

/** Builds the driver. Gives a function that runs it, and returns its counts and its trace. */
export function tracer(target: Target, emitted: Map<string, string>) {
  const driver = buildDriver(target, emitted);
  const { code, mark } = disassemble(target, driver);
  const places = new Map(code.map(({ address }, at) => [address, at]));

  /**
   * Rebuilds the trace from qemu's log, which has only the start of each translation block. A block ends after a branch,
   * or earlier if it is long or meets the end of a page. The next block then starts before that branch.
   */
  function stretchesOf(startsAfterMark: number[]): Stretch[] {
    const stretches: Stretch[] = [];
    let at = places.get(mark)!;
    let from = at;
    for (const start of startsAfterMark) {
      let end = at;
      while (code[end]?.conditional === false && !code[end]?.jumps) end++;
      const next = places.get(start);
      if (next === undefined) throw new Error(`no instruction is at ${start}`);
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

  return (kernel: string, mode: 'plain' | 'detect', { data, lengths }: Messages) => {
    const log = `${driver}.log`;
    const emulator = [...target.emulator, '-d', 'exec,nochain', '-D', log];
    const command = [...emulator, driver, kernel, mode, ...Array.from(lengths, String)];
    const [blocks = 0, tailEntries = 0] = outputOf(command, data).split(' ').map(Number);
    const logged = readFileSync(log, 'latin1').matchAll(/\[\w+\/(\w+)\//g);
    const starts = Array.from(logged, ([, start = '']) => parseInt(start, 16));
    const trace = stretchesOf(starts.slice(starts.indexOf(mark) + 1, starts.lastIndexOf(mark) + 1));
    return { blocks, tailEntries, trace };
  };
}

export type Tracer = ReturnType<typeof tracer>;
