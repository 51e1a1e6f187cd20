import type { Command } from 'commander';
import { UserError } from '../../engine/errors.ts';
import { resolveKernel } from '../../engine/kernels.ts';
import type { Content } from '../../engine/lab/content.ts';
import { type BlockFacts, type Candidate, inspectBlocks } from '../../engine/lab/inspect.ts';
import { blockCount } from '../../engine/lab/message.ts';
import { withContent } from '../../engine/lab/source.ts';
import type { HashOptions } from '../../engine/library/hashers.ts';
import { wholeNumber } from '../arguments.ts';
import { EXIT, raiseExitCode } from '../exit-code.ts';
import { JsonArray, StreamedOutput } from '../streamed-output.ts';

interface Options extends HashOptions {
  readonly from: number;
  readonly count?: number;
  readonly json?: boolean;
}

/** An output format, in three parts because blocks are printed as they come: before, for each block, and after. */
interface Format {
  readonly start: string;
  block(facts: BlockFacts): string;
  end(attackedBlocks: readonly number[]): string;
}

function jsonFormat(kernel: string, totalBlocks: number): Format {
  const array = new JsonArray();
  return {
    start: `{"kernel":${JSON.stringify(kernel)},"totalBlocks":${totalBlocks},"blocks":`,
    block: (facts) => array.item(facts),
    end: (attackedBlocks) => `${array.end()},"attackedBlocks":${JSON.stringify(attackedBlocks)}}\n`,
  };
}

function describeCandidate(candidate: Candidate, facts: BlockFacts): string[] {
  const { dv, attack, partnerIn, partnerOut, partnerBlock } = candidate;
  const beside = (partner: string, own: string): string =>
    `${partner}  ${partner === own ? 'the same as' : 'differs from'} this block's`;
  return [
    `${dv} passes the whole filter: ${attack ? 'COLLISION ATTACK' : 'not an attack'}`,
    `  partner in     ${beside(partnerIn, facts.chainingIn)}`,
    `  partner out    ${beside(partnerOut, facts.chainingOut)}`,
    ...(attack ? [`  partner block  ${partnerBlock.slice(0, 64)}`] : []),
    ...(attack ? [`                 ${partnerBlock.slice(64)}`] : []),
  ];
}

function textFormat(kernel: string, totalBlocks: number): Format {
  const width = Math.max('block'.length, String(totalBlocks).length);
  const row = (index: string, text: string): string =>
    `${`${index.padStart(width)}  ${text}`.trimEnd()}\n`;
  return {
    start:
      `Kernel ${kernel}. Blocks in the file, with padding: ${totalBlocks}.\n\n` +
      row('block', `${'chaining value out'.padEnd(40)}  DVs that pass the prefix`),
    block: (facts) =>
      row(String(facts.index), `${facts.chainingOut}  ${facts.prefixSurvivors.join(' ')}`) +
      facts.candidates
        .flatMap((candidate) => describeCandidate(candidate, facts))
        .map((line) => row('', `  ${line}`))
        .join(''),
    end: (attacked) => `\nAttacked among these blocks: ${attacked.join(', ') || 'none'}\n`,
  };
}

async function printBlocks(content: Content, kernel: string, options: Options): Promise<void> {
  const total = blockCount(content.size);
  const { from, count = total } = options;
  if (from >= total && !options.json) {
    throw new UserError(`${content.name} ends with block ${total - 1}; give a lower --from`);
  }
  const format = (options.json ? jsonFormat : textFormat)(kernel, total);
  const output = new StreamedOutput('utf8');
  const { progress } = output;
  const onProgress = (blocks: number): void =>
    progress.update({ label: 'Inspecting', fraction: blocks / Math.min(total, from + count) });
  const range = { ...options, kernel, count, framing: 'file', onProgress } as const;
  const attacked: number[] = [];
  // The heading is written with the first block, so that an attack there sets the exit code before a write can fail.
  let heading = format.start;
  try {
    for await (const facts of inspectBlocks(content, range)) {
      if (facts.candidates.some(({ attack }) => attack)) {
        attacked.push(facts.index);
        raiseExitCode(EXIT.collision);
      }
      output.write(heading + format.block(facts));
      heading = '';
      await output.drained();
    }
  } finally {
    output.end(heading + format.end(attacked));
  }
}

export const EXAMPLES = ['sha1scope inspect shattered-1.pdf --from 3 --count 2'];

export function define(command: Command): void {
  command
    .summary('show what detection makes of each block of a file')
    .description(
      'Show each 64-byte block of a file going through the prefix, the tail and recompression. ' +
        'Exits 3 if a listed block is part of a collision attack.',
    )
    .argument('<file>', 'a regular file')
    .option('--kernel <id>', 'the kernel whose filter is run')
    .option('--from <block>', 'the first block to list', wholeNumber(0), 0)
    .option(
      '--count <n>',
      'how many blocks to list (default: all, with the padding)',
      wholeNumber(0),
    )
    .option('--safe-hash', 'follow the chaining values of the safe hash')
    .option('--reduced-round', 'also detect attacks on reduced-round SHA-1')
    .option('--json', 'print one JSON document')
    .action((path: string, options: Options) => {
      const kernel = resolveKernel(options.kernel).id;
      const source = { origin: { path }, flips: [] };
      return withContent(source, (content) => printBlocks(content, kernel, options));
    });
}
