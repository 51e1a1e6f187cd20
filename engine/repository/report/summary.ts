/** The one sentence that says what a verification checked, and what it did not. */
import { counted } from '../../text.ts';
import type { Survey } from '../check/repository.ts';
import type { Problem, VerifyReport } from './shape.ts';

type Facts = Omit<VerifyReport, 'summary'>;

function outcomeOf(facts: Facts, { stores }: Survey): string {
  const found = (kind: Problem['kind'], one: string, many?: string): string[] => {
    const { length } = facts.problems.filter((problem) => problem.kind === kind);
    const atLeast = facts.unlistedProblems > 0 ? 'at least ' : '';
    return length > 0 ? [atLeast + counted(length, one, many)] : [];
  };
  const attacks = found('collision', 'SHA-1 collision attack');
  const all = attacks.concat(found('corrupt', 'sign of damage', 'signs of damage'));
  if (all.length > 0) return `, and ${all.join(' and ')} turned up`;
  if (facts.verdict === 'incomplete') return ' with no damage found';
  if (facts.objects === 0) return '';
  const detection = facts.objectFormat === 'sha1' ? ' with no sign of a collision attack' : '';
  const packs = [...stores.values()].flatMap(({ listing }) => listing.packs);
  const bare = packs.filter(({ index }) => index === undefined).length;
  if (bare === packs.length && facts.looseObjects === 0) {
    const checksum = facts.kind === 'repository' ? '' : ", and the pack's checksum matches";
    return `${detection}${checksum}; there is no index to compare their ids with`;
  }
  const but = bare > 0 ? `, but for those of ${counted(bare, 'pack')} with no index` : '';
  return `${detection}, and their ids and checksums match${but}`;
}

function linksIn({ refs, verdict, quarantine }: Facts, { holders }: Survey): string[] {
  if (quarantine !== undefined) return ['only the pushed objects were checked'];
  if (refs === null) return ['refs and connectivity were not checked'];
  if (verdict !== 'verified') return [];
  if (refs === 0) return ['there are no refs'];
  const roots = [refs === 1 ? 'the one ref' : `the ${counted(refs, 'ref')}`];
  if (holders.some(({ hasReflogs }) => hasReflogs)) roots.push('the reflogs');
  if (holders.some(({ worktrees }) => worktrees.some(({ staged }) => staged?.types.length)))
    roots.push('the staging index');
  const need = refs === 1 && roots.length === 1 ? 'needs' : 'need';
  return [`every object that ${roots.join(', ').replace(/, (?!.*,)/, ' and ')} ${need} is there`];
}

export function summarize(facts: Facts, survey: Survey): string {
  const { objects, problems, cancelled, statistics } = facts;
  const hashed = counted(objects, 'stored object was hashed', 'stored objects were hashed');
  const parts = [hashed + outcomeOf(facts, survey)];
  if (cancelled) parts.push('verifying was cancelled early');
  else if (problems.some(({ kind }) => kind === 'unchecked'))
    parts.push('some data could not be checked');
  parts.push(...linksIn(facts, survey));
  if (statistics.duplicates > 0) {
    const duplicates = counted(statistics.duplicates, 'duplicate');
    parts.push(`a pack holds an object twice, which git's strict checks refuse (${duplicates})`);
  }
  if (facts.verdict === 'verified' && objects > 0) {
    const rest = facts.contents ? ' was' : ", and attacks in files' own contents, were";
    parts.push(`the spelling of commits and trees${rest} not checked`);
  }
  return `${parts.join('; ')}.`;
}
