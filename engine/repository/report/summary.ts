/** The one sentence that says what a verification checked, and what it did not. */
import { withCommas } from '../../text.ts';
import type { Problem, VerifyReport } from './shape.ts';

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${withCommas(count)} ${count === 1 ? one : many}`;

interface Facts extends Omit<VerifyReport, 'summary'> {
  /** Packs with no index, whose objects have no ids or CRCs to be compared with. */
  readonly packsWithoutIndex: number;
  /** Whether reflogs, and staging indexes, were followed as well as refs. */
  readonly reflogs: boolean;
  readonly stagingIndex: boolean;
}

function findingsIn(facts: Facts): string {
  const found = (kind: Problem['kind'], words: (count: number) => string): string[] => {
    const count = facts.problems.filter((problem) => problem.kind === kind).length;
    return count > 0 ? [`${facts.unlistedProblems > 0 ? 'at least ' : ''}${words(count)}`] : [];
  };
  const all = [
    ...found('collision', (count) => counted(count, 'SHA-1 collision attack')),
    ...found('corrupt', (count) => `${counted(count, 'sign')} of damage`),
  ];
  if (all.length > 0) return `, and ${all.join(' and ')} turned up`;
  if (facts.verdict === 'incomplete') return ' with no damage found';
  if (facts.objects === 0) return '';
  const detection = facts.objectFormat === 'sha1' ? ' with no sign of a collision attack' : '';
  const { packs, packsWithoutIndex: bare, looseObjects } = facts;
  if (bare === packs && looseObjects === 0) {
    const checksum = facts.kind === 'repository' ? '' : ", and the pack's checksum matches";
    return `${detection}${checksum}; there is no index to compare their ids with`;
  }
  const but = bare > 0 ? `, but for those of ${counted(bare, 'pack')} with no index` : '';
  return `${detection}, and their ids and checksums match${but}`;
}

function linksIn({ refs, verdict, quarantine, reflogs, stagingIndex }: Facts): string[] {
  if (quarantine !== undefined) return ['only the pushed objects were checked'];
  if (refs === null) return ['refs and connectivity were not checked'];
  if (verdict !== 'verified') return [];
  if (refs === 0) return ['there are no refs'];
  const roots = [
    refs === 1 ? 'the one ref' : `the ${counted(refs, 'ref')}`,
    ...(reflogs ? ['the reflogs'] : []),
    ...(stagingIndex ? ['the staging index'] : []),
  ];
  const need = refs === 1 && roots.length === 1 ? 'needs' : 'need';
  return [`every object that ${roots.join(', ').replace(/, (?!.*,)/, ' and ')} ${need} is there`];
}

export function summarize(facts: Facts): string {
  const { objects, problems, cancelled, statistics } = facts;
  const parts = [
    `${counted(objects, 'stored object')} ${objects === 1 ? 'was' : 'were'} hashed${findingsIn(facts)}`,
  ];
  if (cancelled) parts.push('the run was cancelled early');
  else if (problems.some(({ kind }) => kind === 'unchecked'))
    parts.push('some data could not be checked');
  parts.push(...linksIn(facts));
  if (statistics.duplicates > 0) {
    parts.push(
      `a pack holds an object twice, which git's strict checks refuse (${counted(statistics.duplicates, 'duplicate')})`,
    );
  }
  if (facts.verdict === 'verified' && objects > 0) {
    const contents = facts.contents ? '' : ", and attacks in files' own contents,";
    parts.push(
      `the spelling of commits and trees${contents} ${contents ? 'were' : 'was'} not checked`,
    );
  }
  return `${parts.join('; ')}.`;
}
