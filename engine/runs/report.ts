/** A run as a message for a mailing list: whole in itself, and in 72 columns. */
import { fastest } from '../measure/recommend.ts';
import { markdownTable, markdownText, plainTable } from '../text-table.ts';
import { commandOf } from './command.ts';
import type { BenchRun, Point, Row, Run, Subject } from './schema.ts';
import { recommendedPoint, shippedPoints } from './summary.ts';
import * as words from './wording.ts';

export const REPORT_FORMATS = ['text', 'markdown'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

const COLUMNS = 72;
/** With more kernels than this, only each pair's best is listed. */
const MOST_LISTED = 12;

interface Style {
  readonly literal: (text: string) => string;
  readonly table: (header: string[], rows: string[][]) => string[];
  readonly fact: (name: string) => string;
}

const STYLES: Record<ReportFormat, Style> = {
  text: {
    literal: (text) => text.replaceAll(/[\s\p{Cc}]+/gu, ' '),
    table: plainTable,
    fact: (name) => `${name}:`.padEnd(10),
  },
  markdown: { literal: markdownText, table: markdownTable, fact: (name) => `- ${name}: ` },
};

/** Fills lines with words. A word that is too long for a line is broken. */
function wrap(parts: readonly string[], width: number): string[] {
  const pieces = parts.flatMap((part) => part.match(new RegExp(`.{1,${width}}`, 'gs')) ?? []);
  const lines: string[] = [];
  for (const piece of pieces) {
    const joined = `${lines.at(-1)} ${piece}`;
    if (lines.length > 0 && joined.length <= width) lines[lines.length - 1] = joined;
    else lines.push(piece);
  }
  return lines;
}

function hanging(lead: string, text: string): string[] {
  return wrap(text.split(' '), COLUMNS - lead.length).map(
    (line, at) => (at === 0 ? lead : ' '.repeat(lead.length)) + line,
  );
}

/**
 * An indented block, which is code in Markdown too, continued as a shell continues it. Only a list
 * of flags can be broken inside its quotes, and the extra white space does that no harm.
 */
function commandBlock(command: string): string[] {
  const width = COLUMNS - '     \\'.length;
  const whole = command.replaceAll(/[\s\p{Cc}]/gu, ' ').match(/(?:\\'|'[^']*'|\S)+/g) ?? [];
  const parts = whole.flatMap((word) => (word.length > width ? word.split(' ') : word));
  const lines = wrap(parts, width);
  return lines.map((line, at) => {
    const unclosed = lines
      .slice(0, at + 1)
      .join(' ')
      .replaceAll(/\\'|'[^']*'/g, '')
      .includes("'");
    return `    ${line}${unclosed || at === lines.length - 1 ? '' : ' \\'}`;
  });
}

/** What the reader must supply for the command to run. */
function commandNotes(command: string): string[] {
  return [
    command.includes(' --plan ') && "The command needs each plan's file in the current folder.",
    /PATH\/TO\/|--workload/.test(command) && 'Put your own path where it has capitals.',
  ].filter((note) => note !== false);
}

/** The first column gives way until the table fits. */
function fitted({ literal, table }: Style, header: string[], rows: string[][]): string[] {
  for (let most = COLUMNS; ; most--) {
    const cut = (name: string): string =>
      literal(name.length > most ? `${name.slice(0, most - 3)}...` : name);
    const lines = table(
      header,
      rows.map(([name = '', ...cells]) => [cut(name), ...cells]),
    );
    if (most <= 4 || lines.every((line) => line.length <= COLUMNS)) return lines;
  }
}

function listedPoints(run: Run): Point[] {
  const [shipped, best] = [shippedPoints(run), recommendedPoint(run)];
  const pairOf = ({ kernel }: Point): string => kernel.split('@')[0]!;
  const leaders = [...new Set(shipped.map(pairOf))].map((pair) =>
    best && pairOf(best) === pair ? best : fastest(shipped.filter((at) => pairOf(at) === pair)),
  );
  const kernels =
    shipped.length > MOST_LISTED ? leaders.sort((a, b) => b.mibPerSec - a.mibPerSec) : shipped;
  return [...kernels, ...run.points.filter(({ plan }) => plan)];
}

function speedRows(run: Run, points: readonly Point[]): string[][] {
  const row = (label: string, speed: Run['plain'] | undefined): string[][] =>
    speed ? [[label, ...words.speedCells(speed, run.plain)]] : [];
  return [
    ...points.flatMap((point) => [
      ...row(words.pointLabel(point), point),
      ...row('... as shipped', point.shipped),
    ]),
    ...(run.rivals ?? []).flatMap((rival) => row(words.rivalLabel(rival), rival)),
    ...row('plain SHA-1', run.plain),
    ...row('plain SHA-1, many at once', run.plainMany),
  ];
}

function headline(run: Run): string[] {
  const best = recommendedPoint(run);
  if (!best) return ['There are too few samples to recommend a kernel.'];
  const [speed, , share] = words.speedCells(best, run.plain);
  const advice = `Use ${best.kernel}: ${speed} MiB/s with collision detection, ${share} of plain SHA-1.`;
  if (run.machine.simulated) return [`Simulated, for ${run.machine.cpu}. ${advice}`];
  return [advice, ...words.comparisonsOf(run)];
}

const SPEED_HEADER = ['MiB/s', '95% interval', 'Of plain'];

function paragraph({ literal }: Style, ...sentences: string[]): string[] {
  return hanging('', literal(sentences.join(' ')));
}

/** The headline, and the blocks that follow the facts. */
function sweepBlocks(run: Run, style: Style): string[][] {
  const [points, best] = [listedPoints(run), recommendedPoint(run)];
  const staged = points.filter(({ stages }) => stages);
  const stageRows = staged.map((point) => [words.pointLabel(point), ...words.stageCells(point)]);
  const omitted = run.points.length > points.length;
  const { simulated } = run.machine;
  const speeds = speedRows(run, points);
  return [
    headline(run).flatMap((sentence) => paragraph(style, sentence)),
    simulated
      ? fitted(
          style,
          ['Kernel', 'Simulated MiB/s', 'Of plain'],
          speeds.map((row) => row.toSpliced(2, 1)),
        )
      : fitted(style, ['Kernel', ...SPEED_HEADER], speeds),
    omitted
      ? paragraph(
          style,
          `Of the ${run.points.length} kernels ${simulated ? 'simulated' : 'timed'}, each pair's best is listed.`,
        )
      : [],
    staged.length > 0 ? fitted(style, ['ns a block', ...words.STAGE_HEADER], stageRows) : [],
    paragraph(style, ...(best ? words.explainStages(best) : [])),
  ];
}

/** Eight sizes would not fit, so it gives the one at which the kernels were chosen. */
function benchBlocks({ rows, subjects, workload }: BenchRun, style: Style): string[][] {
  const rowOf = ({ name }: Subject): Row | undefined =>
    rows.find((row) => row.name === name && row.size === workload.messageBytes);
  const plain = subjects[0] && rowOf(subjects[0]);
  const cells = subjects.flatMap((subject) => {
    const row = rowOf(subject);
    const label = `${words.rivalLabel(subject)}${subject.many ? ' (many)' : ''}`;
    return row && plain ? [[label, ...words.speedCells(row, plain)]] : [];
  });
  return [
    paragraph(style, 'SHA-1 with collision detection, beside other hash functions.'),
    fitted(style, ['Hash', ...SPEED_HEADER], cells),
  ];
}

export function writeReport(run: Run, format: ReportFormat): string {
  const style = STYLES[format];
  const { simulated, runtime } = run.machine;
  const facts = {
    CPU: `${words.cpuOf(run.machine)}, ${run.machine.architecture}`,
    Compiler: words.compilerOf(run),
    Workload: run.workload.description,
    Method: simulated
      ? `a trace of the real build, scheduled by ${runtime}; no such CPU was timed`
      : `medians of shuffled rounds on one thread, noise ${run.noise.level}`,
    [simulated ? 'Made' : 'Measured']:
      `${run.createdAt.slice(0, 10)} by sha1scope ${run.productVersion}`,
  };
  const [lead = [], ...body] =
    run.kind === 'bench' ? benchBlocks(run, style) : sweepBlocks(run, style);
  const blocks = [
    lead,
    Object.entries(facts).flatMap(([name, text]) => hanging(style.fact(name), style.literal(text))),
    ...body,
    paragraph(style, ...words.caveatsOf(run)),
    paragraph(style, ...commandNotes(commandOf(run)), 'To repeat it:'),
    commandBlock(commandOf(run)),
  ];
  return blocks.flatMap((lines) => (lines.length > 0 ? [`${lines.join('\n')}\n`] : [])).join('\n');
}
