/** What a verification returns. */
import type { Inflater, ObjectFormat, ReaderStatistics } from '../../native/git.ts';
import type { Inventory } from './inventory.ts';
import { withLimitWorded } from './limits.ts';
import type { Links } from './link-check.ts';
import type { Location } from './locate.ts';
import { type Problem, sortProblems } from './problem.ts';
import { planRepair } from './repair/plan.ts';
import { quoted } from '../shell-words.ts';
import { scriptOf, type Step } from './repair/script.ts';
import type { Run } from './run.ts';
import { sumOf } from './statistics.ts';
import type { StoreCheck } from './store-check.ts';
import { summarize } from './summary.ts';

export type { Problem };

export type Verdict = 'verified' | 'corrupt' | 'collision' | 'incomplete';

export interface Notice {
  readonly message: string;
}

export interface VerifyReport {
  readonly verdict: Verdict;
  /** One sentence on what was and was not checked. */
  readonly summary: string;
  /** Where a script can mend something: the damage from which the problems follow, and that script. */
  readonly diagnosis?: string;
  readonly repairScript?: string;
  readonly objectFormat: ObjectFormat;
  /** Every stored copy that was hashed. */
  readonly objects: number;
  /** The objects' bytes and headers, with deltas resolved. */
  readonly bytesHashed: number;
  readonly seconds: number;
  /** Gravest first. */
  readonly problems: Problem[];
  /** Problems past the first thousand of a kind in a file are only counted. */
  readonly unlistedProblems: number;
  readonly notices: Notice[];
  readonly cancelled: boolean;
  readonly kind: Location['kind'];
  readonly path: string;
  /** The folder of the pushed objects, if only those were checked. */
  readonly quarantine?: string;
  /** How many refs were followed to all that they need. Null if links were not checked. */
  readonly refs: number | null;
  readonly packs: number;
  readonly looseObjects: number;
  readonly kernel: string;
  readonly contents: boolean;
  readonly threads: number;
  readonly inflater: Inflater;
  readonly statistics: Omit<ReaderStatistics, 'objects' | 'bytesHashed'>;
}

/** What a verification has found, before it is put into words. */
export interface Findings {
  readonly inventory: Inventory;
  readonly checks: readonly StoreCheck[];
  readonly links: Links;
  /** The problems that are not in an object's own bytes. */
  readonly suspected: readonly Problem[];
  readonly walks: readonly ReaderStatistics[];
}

export interface Verified {
  readonly report: VerifyReport;
  /** What its repair script is made of. */
  readonly steps: readonly Step[];
}

const VERDICTS = { collision: 'collision', corrupt: 'corrupt', unchecked: 'incomplete' } as const;

const total = (counts: readonly number[]): number => counts.reduce((sum, count) => sum + count, 0);

function someOf(names: readonly string[]): string {
  const shown = names.slice(0, 10).join(', ');
  return names.length > 10 ? `${shown} and ${names.length - 10} more` : shown;
}

function noticesOf({ inventory, checks }: Findings, hasSha256: boolean): Notice[] {
  const notes = [inventory, ...checks.flatMap((check) => [check.listing, check, check.derived])];
  const messages = new Set(notes.flatMap(({ notices }) => [...notices]));
  for (const { path, stores, history } of inventory.holders) {
    const own = checks.find(({ store }) => store.path === stores[0])?.listing;
    if (history?.refs !== 0 || !own || own.packs.length + own.loose.length === 0) continue;
    messages.add(
      `${path} holds objects but no ref. If its refs were lost, "git --git-dir=${quoted(path)} fsck --no-reflogs --dangling" lists the tips, and "git branch NAME ID" keeps one.`,
    );
  }
  if (hasSha256) {
    messages.add('SHA-256 objects were hashed with SHA-256. Collision detection does not apply.');
  }
  const litter = checks.flatMap(({ listing }) => listing.litter);
  if (litter.length > 0) messages.add(`Ignored as litter: ${someOf(litter)}.`);
  return Array.from(messages, (message) => ({ message }));
}

export function reportOf(
  location: Location,
  findings: Findings,
  run: Run,
  seconds: number,
): Verified {
  const { inventory, checks, links, suspected, walks } = findings;
  const { kind, path } = location;
  const { cancelled } = run;
  const { kernel, contents, threads, inflater } = run.settings;
  const found = [...links.stored, ...suspected];
  if (cancelled) {
    const message = 'the run was cancelled before everything was checked';
    found.push({ kind: 'unchecked', message, file: path });
  }
  const problems = sortProblems(found, new Set(links.problems)).map(withLimitWorded);
  const { objects, bytesHashed, ...statistics } = sumOf([
    ...checks.flatMap((check) => check.statistics),
    ...walks,
  ]);
  const formats = checks.flatMap((check) => [...check.formats]);
  const objectFormat = inventory.format ?? formats[0] ?? 'sha1';
  const histories = inventory.holders.flatMap(({ history }) => history ?? []);
  const packs = checks.flatMap(({ listing }) => listing.packs);
  const isRepairable =
    location.kind === 'repository' && !location.quarantine && problems.length > 0;
  const { steps, diagnosis } = isRepairable ? planRepair(findings, problems) : { steps: [] };
  const facts = {
    verdict: problems[0] ? VERDICTS[problems[0].kind] : 'verified',
    objectFormat,
    objects,
    bytesHashed,
    seconds,
    problems,
    unlistedProblems: links.unlisted + total(checks.map(({ unlisted }) => unlisted)),
    notices: noticesOf(findings, [objectFormat, ...formats].includes('sha256')),
    cancelled,
    kind,
    path,
    ...('quarantine' in location && location.quarantine && { quarantine: location.quarantine }),
    refs:
      histories.length > 0 ? total(histories.map(({ refs, repeats = 0 }) => refs + repeats)) : null,
    packs: packs.length,
    looseObjects: total(
      checks.flatMap(({ listing }) => listing.loose.map(({ ids }) => ids.length)),
    ),
    kernel,
    contents,
    threads,
    inflater,
    statistics,
  } as const;
  const has = (kind: string): boolean =>
    histories.some(({ roots }) => roots.some(({ source }) => source === kind));
  const summary = summarize({
    ...facts,
    packsWithoutIndex: packs.filter(({ index }) => index === undefined).length,
    reflogs: has('reflog'),
    stagingIndex: has('staging-index'),
  });
  const repair = diagnosis && { diagnosis, repairScript: scriptOf(steps) };
  return { report: { ...facts, summary, ...repair }, steps };
}
