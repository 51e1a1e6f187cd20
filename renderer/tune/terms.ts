import { formatPercent } from '../kit/format.ts';
import { tieRule } from '../measurement/index.ts';

/** The one name of the share of blocks in which a DV survives the prefix. */
export const SURVIVAL = 'Survival (tail entry)';
export const formatSurvival = (rate: number): string => formatPercent(rate, 2);

export const TERMS = {
  messages:
    'One: a single stream, such as a large file. Many: independent messages, such as a repository’s objects, which wide kernels hash side by side. Each has its own default kernel.',
  plateau: `${tieRule()} A kernel’s speed beside the others moves that far between runs. The list also has those within 5% whose interval reaches the fastest one’s. Any of them is a sound choice.`,
  interval:
    'The range that holds the true median of this kernel’s timings with 95% confidence. It needs six samples, and describes this run only.',
  modelOnly:
    'Solved, not timed. The probabilities are exact, but they say nothing of speed. This CPU cannot run the kernel.',
  counted:
    'What the kernel itself counted while it hashed the workload. That is a sample of a few MiB, or less if simulated, so chance can put it a little to either side of the prediction, or of the floor.',
  group:
    'A few instructions that test one condition in each lane. The conditions lie at consecutive words, so a lane with no useful condition stays empty.',
  workload:
    'What the kernels hash while they are timed. Crowded blocks keep as many DVs alive as can be: the worst input that an attacker can send.',
  effort: 'Quick times a spread of budgets. Thorough times every one, in more rounds.',
  shape:
    'With shared bits, all lanes of a group test the same two bit positions. With per-lane bits, each lane has its own mask.',
  change: 'What this step does to the survival of the one above, in percentage points.',
  goal: 'The least budget that brings survival down to this rate. A dash means none so far.',
  search:
    'Greedy adds the best next group and never looks back. Local search then swaps groups for as long as that helps.',
};
