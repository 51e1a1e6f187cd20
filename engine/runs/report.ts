/** A run as text: for the terminal, or as a message for a mailing list, whole in 72 columns. */
import { markdownTable, markdownText, plainTable } from '../text-table.ts';
import * as meaning from './meaning/index.ts';
import { figure, formatPercent, ownPoints, recommendedPoint, STAGES } from './meaning/index.ts';
import type { BenchRun, Point, Run, Throughput } from './schema.ts';

export const REPORT_FORMATS = ['text', 'markdown'] as const;
type ReportFormat = (typeof REPORT_FORMATS)[number];

const COLUMNS = 72;
/** With more kernels than this, only each pair's best is listed. */
const MOST_LISTED = 12;

/** How each format writes a user's text, a table and the name of a fact. */
const STYLES = {
  text: {
    literal: (text: string) => text.replaceAll(/[\s\p{Cc}]+/gu, ' '),
    table: plainTable,
    fact: (name: string) => `${name}:`.padEnd(10),
  },
  markdown: { literal: markdownText, table: markdownTable, fact: (name: string) => `- ${name}: ` },
};
type Style = (typeof STYLES)[ReportFormat];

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
    const soFar = lines.slice(0, at + 1).join(' ');
    const unclosed = soFar.replaceAll(/\\'|'[^']*'/g, '').includes("'");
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

/** A table whose first column is shortened until it fits the width. */
function fitted({ literal, table }: Style, header: string[], rows: string[][]): string[] {
  for (let most = COLUMNS; ; most--) {
    const cut = (name: string): string =>
      literal(name.length > most ? `${name.slice(0, most - 3)}...` : name);
    const shortened = rows.map(([name = '', ...cells]) => [cut(name), ...cells]);
    const lines = table(header, shortened);
    if (most <= 4 || lines.every((line) => line.length <= COLUMNS)) return lines;
  }
}

const SPEED_HEADER = ['MiB/s', '95% interval', 'Of plain'];
const STAGE_HEADER = STAGES.map((stage) => meaning.STAGE_NAMES[stage].replace(/ion$/, ''));

function speedCells({ mibPerSec, interval }: Throughput, plain: Throughput): string[] {
  const range = interval?.map(figure).join(' to ') ?? '-';
  return [figure(mibPerSec), range, formatPercent(mibPerSec / plain.mibPerSec)];
}

const stageCells = ({ stages }: Point): string[] =>
  STAGES.map((stage) => stages?.[stage].toFixed(2) ?? '-');

const labelOf = ({ name, kernel }: Point): string => (name ? `${name} (${kernel})` : kernel);

/** The points, each with `more` cells, and then the rivals and plain SHA-1. */
function speedRows(run: Run, points: Point[], more?: (point: Point) => string[]): string[][] {
  const row = (label: string, speed: Throughput | undefined, cells: string[] = []): string[][] =>
    speed ? [[label, ...speedCells(speed, run.plain), ...cells]] : [];
  return [
    ...points.flatMap((at) => [
      ...row(labelOf(at), at, more?.(at)),
      ...row('... built-in', at.shipped),
    ]),
    ...(run.rivals ?? []).flatMap((rival) => row(meaning.rivalLabel(rival), rival)),
    ...row('plain SHA-1', run.plain),
    ...row('plain SHA-1, many at once', run.plainMany),
  ];
}

/** Which kernel to use, how it stands against all else in its rounds, and how a tie was settled. */
function advice(run: Run): string[] {
  const best = recommendedPoint(run);
  if (!best) return ['There are too few samples to recommend a kernel.'];
  const [speed, , share] = speedCells(best, run.plain);
  const use = `Use ${best.kernel}: ${speed} MiB/s with collision detection, ${share} of plain SHA-1.`;
  if (run.machine.simulated) return [`Simulated, for ${run.machine.cpu}. ${use}`];
  const claim = (who: string, one: Throughput, other: Throughput | undefined, name: string) => {
    const ratio = other && meaning.ratioOf(one, other);
    return ratio ? [`${who} is ${meaning.comparedWith(ratio, name)}.`] : [];
  };
  const plateau = meaning.describePlateau(run, best);
  return [
    use,
    ...(run.rivals ?? []).flatMap((rival) => claim('It', best, rival, meaning.rivalLabel(rival))),
    ...claim(`Built with ${run.machine.compiler}, it`, best, best.shipped, 'its built-in build'),
    ...ownPoints(run).flatMap((plan) => claim(labelOf(plan), plan, best, best.kernel)),
    ...(plateau ? [`Tied, ${plateau}.`, meaning.tieRule()] : []),
  ];
}

function paragraph({ literal }: Style, ...sentences: string[]): string[] {
  return hanging('', literal(sentences.join(' ')));
}

function factLines(run: Run, { fact, literal }: Style): string[] {
  return Object.entries(meaning.factsOf(run)).flatMap(([name, text]) =>
    hanging(fact(name), literal(text)),
  );
}

/** The headline, and the blocks that follow the facts. */
function sweepBlocks(run: Run, style: Style): string[][] {
  const shipped = meaning.shippedPoints(run);
  const best = recommendedPoint(run);
  const leaders = meaning
    .pairsOf(run)
    .map((pair) => meaning.bestOf(run, pair) ?? meaning.fastest(meaning.pointsOf(run, pair)));
  const points = [...(shipped.length > MOST_LISTED ? leaders : shipped), ...ownPoints(run)];
  const stageRows = points.flatMap((at) => (at.stages ? [[labelOf(at), ...stageCells(at)]] : []));
  const { simulated } = run.machine;
  const header = simulated ? ['Simulated MiB/s', 'Of plain'] : SPEED_HEADER;
  const speeds = speedRows(run, points).map((row) => (simulated ? row.toSpliced(2, 1) : row));
  const omitted = `Of the ${run.points.length} kernels ${simulated ? 'simulated' : 'timed'}, each pair's best is listed.`;
  return [
    advice(run).flatMap((sentence) => paragraph(style, sentence)),
    fitted(style, ['Kernel', ...header], speeds),
    run.points.length > points.length ? paragraph(style, omitted) : [],
    stageRows.length > 0 ? fitted(style, ['ns a block', ...STAGE_HEADER], stageRows) : [],
    best?.stages ? paragraph(style, ...meaning.explainStages(best, run)) : [],
  ];
}

/** A benchmark's blocks. Eight sizes would not fit, so the table has only the one at which the kernels were chosen. */
function benchBlocks(run: BenchRun, style: Style): string[][] {
  const rows = run.subjects.map((each) => meaning.rowAt(run, each, run.workload.messageBytes));
  const [plain] = rows;
  const cells = run.subjects.flatMap((subject, at) => {
    const row = rows[at];
    const label = `${meaning.rivalLabel(subject)}${subject.many ? ' (many)' : ''}`;
    return row && plain ? [[label, ...speedCells(row, plain)]] : [];
  });
  return [
    paragraph(style, 'SHA-1 with collision detection, beside other hash functions.'),
    fitted(style, ['Hash', ...SPEED_HEADER], cells),
  ];
}

const joined = (blocks: string[][]): string =>
  blocks.flatMap((lines) => (lines.length > 0 ? [`${lines.join('\n')}\n`] : [])).join('\n');

export function writeReport(run: Run, format: ReportFormat): string {
  const style = STYLES[format];
  const [lead = [], ...body] =
    run.kind === 'bench' ? benchBlocks(run, style) : sweepBlocks(run, style);
  return joined([
    lead,
    factLines(run, style),
    ...body,
    paragraph(style, ...meaning.caveatsOf(run)),
    paragraph(style, ...commandNotes(run.command), 'To repeat it:'),
    commandBlock(run.command),
  ]);
}

/** The commands that act on a sweep's advice. */
function nextCommands({ lang, workload }: Run, { kernel, shipped }: Point): string[] {
  const use = `To use it here: sha1scope kernels --use ${kernel}${workload.many ? ' --many' : ''}`;
  const flags = lang
    ? `--lang ${lang} --kernel ${kernel} -o sha1dc`
    : `--kernel ${kernel} -o fast-sha1`;
  // A run under the user's compiler says nothing of the built-in kernels' order.
  return [...(shipped ? [] : [use]), `To export it: sha1scope export ${flags}`];
}

/** A sweep for the terminal: every kernel, then the advice, and last the commands that follow it. */
export function writeSweep(run: Run): string {
  const { literal } = STYLES.text;
  const best = recommendedPoint(run);
  const staged = run.points.some(({ stages }) => stages);
  const tied = ({ plan, kernel }: Point): string =>
    !plan && run.recommended?.plateau.includes(kernel) ? 'tied' : '';
  const rows = speedRows(run, run.points, (at) => [
    formatPercent(at.tailEntryCounted),
    formatPercent(at.tailEntryPredicted),
    ...(staged ? stageCells(at) : []),
    at === best ? 'recommended' : tied(at),
  ]).map((cells) => cells.map(literal));
  const stageHeader = staged ? STAGE_HEADER.map((name) => `${name} ns`) : [];
  return joined([
    plainTable(['Kernel', ...SPEED_HEADER, 'Tail entry', 'Predicted', ...stageHeader, ''], rows),
    factLines(run, STYLES.text),
    [...advice(run), ...(best ? meaning.explainStages(best, run) : [])].map(literal),
    best ? nextCommands(run, best) : [],
  ]);
}
