/** Puts what was found for one path into a report. */
import { sum } from '../../../solver/bits.ts';
import type { Survey } from '../check/repository.ts';
import type { Verification } from '../check/verification.ts';
import { type Fault, isDamage } from '../faults.ts';
import { diagnosisOf } from './diagnosis.ts';
import { noticeOf, problemOfFile } from './faults.ts';
import { problemOfLink, problemOfStored } from './objects.ts';
import { byGravity, type Notice, type Problem, type VerifyReport } from './shape.ts';
import { repairScript } from './script.ts';
import { sumOf } from './statistics.ts';
import { summarize } from './summary.ts';

const VERDICTS = { collision: 'collision', corrupt: 'corrupt', unchecked: 'incomplete' } as const;
const MOST_NOTICES_OF_REFS = 100;

type Worded = readonly [fault: Fault, problem: Problem];

/** Orders problems by gravity, and then puts damaged files before the missing objects that follow from them. */
function inOrder([faultA, a]: Worded, [faultB, b]: Worded): number {
  const follows = ({ type }: Fault): number => Number(type === 'link' || type === 'unfound');
  return (
    byGravity(VERDICTS[a.kind], VERDICTS[b.kind]) ||
    follows(faultA) - follows(faultB) ||
    Number(a.file > b.file) - Number(a.file < b.file) ||
    (a.offset ?? -1) - (b.offset ?? -1)
  );
}

/** Each fault that is more than a notice, with its words, gravest first. */
export function problemsOf(faults: readonly Fault[]): Map<Fault, Problem> {
  const damaged = new Set(faults.filter(isDamage).map(({ file }) => file));
  const worded = faults.flatMap((fault): Worded[] => {
    if (fault.type === 'stray-reflog') return [];
    if (fault.type === 'stored') return [[fault, problemOfStored(fault, damaged)]];
    return [[fault, fault.type === 'link' ? problemOfLink(fault) : problemOfFile(fault)]];
  });
  return new Map(worded.sort(inOrder));
}

function noticesOf({ stores, faults, observations }: Survey, hasSha256: boolean): Notice[] {
  const strays = faults.filter((fault) => fault.type === 'stray-reflog');
  const told = [...observations, ...strays.splice(0, MOST_NOTICES_OF_REFS)];
  const messages = new Set(told.map(noticeOf));
  if (strays.length > 0)
    messages.add(`${strays.length} more refs are gone, or are behind their reflogs.`);
  if (hasSha256)
    messages.add('SHA-256 objects were hashed with SHA-256. Collision detection does not apply.');
  const litter = [...stores.values()].flatMap(({ listing }) => listing.litter);
  const more = litter.length > 10 ? ` and ${litter.length - 10} more` : '';
  if (litter.length > 0)
    messages.add(`Ignored as litter: ${litter.slice(0, 10).join(', ')}${more}.`);
  return Array.from(messages, (message) => ({ message }));
}

export function reportOf(survey: Survey, verification: Verification): VerifyReport {
  const { graph, holders, faults, links } = survey;
  const { target } = graph;
  const { path } = target;
  const { isForOne, meter, settings, signal } = verification;
  const isCutOff = signal.aborted && !faults.some(({ type }) => type === 'cancelled');
  const worded = problemsOf(isCutOff ? [...faults, { type: 'cancelled', file: path }] : faults);
  const problems = [...worded.values()];
  const checks = [...survey.stores.values()];
  const accounts = [...checks, survey].map(({ account }) => account);
  const { objects, bytesHashed, ...statistics } = sumOf(accounts);
  const formats = checks.flatMap((check) => [...check.formats]);
  const objectFormat = graph.format ?? formats[0] ?? 'sha1';
  const loose = checks.flatMap(({ listing }) => listing.loose);
  const facts = {
    verdict: problems[0] ? VERDICTS[problems[0].kind] : 'verified',
    objectFormat,
    objects,
    bytesHashed,
    seconds: isForOne ? meter.seconds : sum(accounts, ({ seconds }) => seconds),
    problems,
    unlistedProblems: sum([links, ...checks], (each) => each?.unlisted ?? 0),
    notices: noticesOf(survey, [objectFormat, ...formats].includes('sha256')),
    cancelled: signal.aborted,
    kind: 'kind' in target ? target.kind : 'repository',
    path,
    ...('quarantine' in target && target.quarantine && { quarantine: target.quarantine }),
    refs: holders.length > 0 ? sum(holders, ({ refs }) => refs) : null,
    packs: sum(checks, ({ listing }) => listing.packs.length),
    looseObjects: sum(loose, ({ ids }) => ids.length),
    kernel: settings.kernel,
    contents: settings.contents,
    threads: settings.threads,
    inflater: settings.inflater,
    statistics,
  } as const;
  const summary = summarize(facts, survey);
  const diagnosis = graph.repositories.length > 0 && diagnosisOf(survey, worded);
  return { ...facts, summary, ...(diagnosis && { diagnosis, repairScript: repairScript([path]) }) };
}
