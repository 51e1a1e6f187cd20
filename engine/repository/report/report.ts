/** Puts what was found for one path into a report. */
import type { Survey } from '../check/repository.ts';
import type { Verification } from '../check/verification.ts';
import type { Fault } from '../faults.ts';
import { diagnosisOf } from './diagnosis.ts';
import { noticeOf, problemOfFile } from './faults.ts';
import { problemOfLink, problemOfStored } from './objects.ts';
import { GRAVEST_FIRST, type Notice, type Problem, type VerifyReport } from './shape.ts';
import { repairScript } from './script.ts';
import { sumOf } from './statistics.ts';
import { summarize } from './summary.ts';

const VERDICTS = { collision: 'collision', corrupt: 'corrupt', unchecked: 'incomplete' } as const;
const MOST_NOTICES_OF_REFS = 100;

const total = (counts: readonly number[]): number => counts.reduce((sum, count) => sum + count, 0);

type Worded = readonly [fault: Fault, problem: Problem];

/** Orders problems by gravity, and then puts damaged files before the missing objects that follow from them. */
function inOrder([faultA, a]: Worded, [faultB, b]: Worded): number {
  const follows = ({ type }: Fault): number => Number(type === 'link' || type === 'unfound');
  return (
    GRAVEST_FIRST.indexOf(VERDICTS[a.kind]) - GRAVEST_FIRST.indexOf(VERDICTS[b.kind]) ||
    follows(faultA) - follows(faultB) ||
    Number(a.file > b.file) - Number(a.file < b.file) ||
    (a.offset ?? -1) - (b.offset ?? -1)
  );
}

/** Each fault that is more than a notice, with its words, gravest first. */
export function problemsOf(faults: readonly Fault[]): Worded[] {
  const damaged = new Set(
    faults.flatMap((each) =>
      each.type === 'stored' && each.finding.kind === 'corrupt' ? each.file : [],
    ),
  );
  return faults
    .flatMap((fault): Worded[] => {
      if (fault.type === 'stray-reflog') return [];
      if (fault.type === 'stored') return [[fault, problemOfStored(fault, damaged)]];
      return [[fault, fault.type === 'link' ? problemOfLink(fault) : problemOfFile(fault)]];
    })
    .sort(inOrder);
}

function noticesOf({ stores, faults, observations }: Survey, hasSha256: boolean): Notice[] {
  const strays = faults.filter((fault) => fault.type === 'stray-reflog');
  const messages = new Set(
    [...observations, ...strays.slice(0, MOST_NOTICES_OF_REFS)].map(noticeOf),
  );
  if (strays.length > MOST_NOTICES_OF_REFS) {
    messages.add(
      `${strays.length - MOST_NOTICES_OF_REFS} more refs are gone, or are behind their reflogs.`,
    );
  }
  if (hasSha256)
    messages.add('SHA-256 objects were hashed with SHA-256. Collision detection does not apply.');
  const litter = [...stores.values()].flatMap(({ listing }) => listing.litter);
  const more = litter.length > 10 ? ` and ${litter.length - 10} more` : '';
  if (litter.length > 0)
    messages.add(`Ignored as litter: ${litter.slice(0, 10).join(', ')}${more}.`);
  return Array.from(messages, (message) => ({ message }));
}

export function reportOf(survey: Survey, verification: Verification): VerifyReport {
  const { graph, holders, faults } = survey;
  const { target } = graph;
  const { path } = target;
  const { cancelled } = verification;
  const { kernel, contents, threads, inflater } = verification.settings;
  const isCutOff = cancelled && !faults.some(({ type }) => type === 'cancelled');
  const problems = problemsOf(
    isCutOff ? [...faults, { type: 'cancelled', file: path }] : faults,
  ).map(([, problem]) => problem);
  const checks = [...survey.stores.values()];
  const accounts = [...checks, survey].map(({ account }) => account);
  const { objects, bytesHashed, ...statistics } = sumOf(
    accounts.flatMap((each) => each.statistics),
  );
  const formats = checks.flatMap((check) => [...check.formats]);
  const objectFormat = graph.format ?? formats[0] ?? 'sha1';
  const packs = checks.flatMap(({ listing }) => listing.packs);
  const facts = {
    verdict: problems[0] ? VERDICTS[problems[0].kind] : 'verified',
    objectFormat,
    objects,
    bytesHashed,
    seconds: verification.isForOne
      ? verification.meter.seconds
      : total(accounts.map(({ seconds }) => seconds)),
    problems,
    unlistedProblems: survey.unlisted + total(checks.map(({ unlisted }) => unlisted)),
    notices: noticesOf(survey, [objectFormat, ...formats].includes('sha256')),
    cancelled,
    kind: 'kind' in target ? target.kind : 'repository',
    path,
    ...('quarantine' in target && target.quarantine && { quarantine: target.quarantine }),
    refs: holders.length > 0 ? total(holders.map(({ history }) => history.refs)) : null,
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
  const summary = summarize({
    ...facts,
    packsWithoutIndex: packs.filter(({ index }) => index === undefined).length,
    reflogs: holders.some(({ named, history }) => named.length > history.refs),
    stagingIndex: holders.some(({ worktrees }) =>
      worktrees.some(({ staged }) => staged?.types.length),
    ),
  });
  const diagnosis = problems.length > 0 && graph.repositories.length > 0 && diagnosisOf(survey);
  return { ...facts, summary, ...(diagnosis && { diagnosis, repairScript: repairScript([path]) }) };
}
