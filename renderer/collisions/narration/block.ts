/** What the steps say of the chosen block. */
import { bitsIn } from '../../../solver/recompression.ts';
import { formatCount } from '../../kit/format.ts';
import * as facts from '../facts.ts';
import { apart, blocksAt, chosenBlock, differingBits, type Scene, witnessDv } from '../scene.ts';
import { BACKGROUND, type Narration, type Narrator } from './background.ts';

function ended(scene: Scene): Narration {
  const { letter } = scene.opened.files[blocksAt(scene).indexOf(undefined)]!;
  return [`File ${letter} ends before block ${formatCount(scene.block)}`];
}

export const difference: Narrator = (scene) => {
  const alone = scene.opened.files.length === 1;
  const distance = facts.distanceAt(scene);
  if (!distance && !alone) return ended(scene);
  const why = 'There is no second file, and this block is not flagged.';
  if (!distance) return ['Nothing to compare this block with', BACKGROUND.state, why];
  const [before, after] = distance;
  const whose = alone ? 'This file’s state and its partner’s' : 'The two states';
  const fact = `${whose} are ${apart(before)} before block ${formatCount(scene.block)}, and ${apart(after)} after it.`;
  if (before > 0 && after === 0)
    return ['The difference goes to zero', BACKGROUND.state, fact, BACKGROUND.suffix];
  if (after === 0) return ['The states are equal here', BACKGROUND.state, fact];
  const steps = alone && facts.insideOf({ ...scene, dv: undefined })?.equal[1];
  if (steps) {
    const short = `They are equal again after ${steps} steps, so a SHA-1 that stopped there would collide.`;
    return ['A collision only for a shortened SHA-1', BACKGROUND.reduced, fact, short];
  }
  const heading = before === 0 ? 'The states part here' : 'The states stay apart';
  return [heading, BACKGROUND.state, fact, BACKGROUND.chance];
};

function eventAt({ at, moves, equal: [first], differences }: facts.Inside): string {
  const later = moves.findIndex(({ step }) => step === at);
  if (later === 0) return `a local collision starts at bit ${moves[0]?.bit}`;
  if (at + 1 === first) return 'the last correction, and the difference is zero';
  if (later > 0) return `correction ${later} of 5`;
  return `the two states ${bitsIn(differences[at + 1]) === 0 ? 'are equal' : 'differ'}`;
}

export const inside: Narrator = (scene) => {
  const shown = facts.insideOf(scene);
  if (!shown) return ended(scene);
  const { at, differences, middle, dv } = shown;
  const distance = apart(bitsIn(differences[at + 1]));
  // A DV gives any block a partner, but only a block that was made for it has local collisions.
  if (['ordinary', 'survivor'].includes(facts.shownRole(scene))) {
    return [
      `Block ${formatCount(scene.block)} is no attack on ${dv.name}`,
      BACKGROUND.dv,
      `This is the partner that the DV would give it: after step ${at} the two are ${distance}.`,
    ];
  }
  return [
    `Step ${at}: ${eventAt(shown)}`,
    BACKGROUND.dv,
    `After this step the block and its partner are ${distance}.`,
    `At step ${middle} they are equal, so recompression starts there.`,
  ];
};

export const conditions: Narrator = (scene) => {
  const all = facts.conditionsOf(scene)?.conditions;
  if (!all) return ended(scene);
  const broken = all.filter(({ held }) => !held);
  const inPrefix = all.filter(({ group }) => group !== undefined).length;
  const stage = broken[0]?.group === undefined ? 'tail' : 'prefix';
  const share = broken.length === 0 ? 'meets all' : `breaks ${broken.length} of the`;
  return [
    `Block ${formatCount(scene.block)} ${share} ${all.length} conditions of ${facts.dvOf(scene)}`,
    BACKGROUND.conditions,
    `The prefix tests ${inPrefix} of these, and the tail ${all.length - inPrefix}.`,
    broken.length === 0
      ? 'None is broken, so this DV is recompressed.'
      : `The ${stage} rules this DV out.`,
  ];
};

const SHORTENED = 'This block collides only for a shortened SHA-1';

export const filter: Narrator = (scene) => {
  const block = chosenBlock(scene);
  if (!block) return ended(scene);
  const { role, candidate } = facts.roleOf(scene);
  if (!candidate) return ['The filter rules out every DV for this block', BACKGROUND.filter];
  if (role === 'attack')
    return [`${candidate.dv} passes the filter, and it is an attack`, BACKGROUND.filter];
  if (role === 'survivor')
    return ['This block passes the filter, and is no attack', BACKGROUND.filter, BACKGROUND.odds];
  const before = differingBits(candidate.partnerIn, block.chainingIn);
  const after = differingBits(candidate.partnerOut, block.chainingOut);
  const headings = {
    first: 'This is the attack’s first block',
    earlier: 'This block leads up to the attack',
    near: 'This block is a near-collision',
    shortened: SHORTENED,
    ordinary: '',
  };
  return [
    headings[role],
    `It and its partner start ${apart(before)}, and end ${apart(after)}.`,
    role === 'shortened' ? 'Reduced-round mode flags it.' : BACKGROUND.lastOnly,
  ];
};

const REDUCED = 'The inputs are equal, which reduced-round mode counts as an attack.';

export const partner: Narrator = (scene) => {
  const block = chosenBlock(scene);
  const candidate = facts.candidateOf(scene);
  if (!block) return ended(scene);
  if (!candidate) return ['No partner is tried for this block', BACKGROUND.filter];
  const cleared = 'The outputs differ, so this DV is not flagged.';
  if (!candidate.attack) return ['This partner does not collide', BACKGROUND.partner, cleared];
  const heading = 'One block gives away the other';
  return candidate.partnerOut === block.chainingOut
    ? [heading, BACKGROUND.partner, 'The outputs are equal, which chance does once in 2¹⁶⁰.']
    : [heading, BACKGROUND.partner, REDUCED, BACKGROUND.reduced];
};

const LEADING = 'This block leads up to the attack, and is not flagged';
const CONTRASTS: Record<facts.Role, string> = {
  attack: 'An attack stays on its path, and a survivor does not',
  first: LEADING,
  earlier: LEADING,
  near: 'This block ends near its partner, and is not flagged',
  shortened: SHORTENED,
  survivor: 'This survivor is cleared, and an attack is not',
  ordinary: 'The filter spares this block the recompression shown',
};

export const recompression: Narrator = (scene) => {
  const attempts = facts.attemptsOf(scene);
  if (!attempts) return ended(scene);
  const [own, other] = attempts;
  const how = `From step ${own.middle}, where the states are equal, the partner is run backwards to its input and forwards to its output.`;
  if ((scene.reach ?? facts.FULL_REACH) < facts.FULL_REACH)
    return ['Recompression runs both ways from the middle', how];
  return [
    CONTRASTS[own.role],
    how,
    BACKGROUND.output,
    `The outputs are ${apart(own.outputBits)} for this block, and ${apart(other.outputBits)} for the one beside it.`,
    own.role === 'attack' && own.outputBits > 0 && REDUCED,
  ];
};

export const witness: Narrator = (scene) => {
  const dv = witnessDv(scene.opened);
  const passes = chosenBlock(scene)?.candidates.some((candidate) => candidate.dv === dv);
  if (!passes)
    return [`This block does not pass for ${dv}`, BACKGROUND.witness, 'Press W for one that does.'];
  return [
    'Passing the filter is not an attack',
    BACKGROUND.odds,
    BACKGROUND.witness,
    `This one passes for ${dv}, and recompression clears it.`,
  ];
};
