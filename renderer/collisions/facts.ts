/** Facts about the chosen block. The narration and the panels both read them here, so that they agree. */
import type { Candidate } from '../../engine/lab/inspect.ts';
import {
  hexOf,
  lastLocalCollision,
  type Move,
  recompress,
  type Recompression,
} from '../../solver/recompression.ts';
import { dvNamed } from '../../solver/vectors.ts';
import { witnessBlock } from '../../solver/witness.ts';
import { type Checked, checkConditions } from './conditions.ts';
import { attackIn, blocksAt, chosenBlock, chosenFile, differingBits, type Scene } from './scene.ts';

/** The DV of both published attacks. */
export const FAMOUS_DV = 'II(52,0)';

/** States within this many bits count as near. Random ones are about 80 apart, and this near less than once in 10^9. */
const NEAR_BITS = 40;

/**
 * The part that a block plays. Only an attack's last block is flagged. The `first` and `earlier` ones are known by
 * their partners, each of which ends where the next one starts. A `near` collision leads to no flagged block. A
 * `shortened` one starts where its partner does and ends far from it: reduced-round mode flags it.
 */
export type Role = 'attack' | 'first' | 'earlier' | 'near' | 'shortened' | 'survivor' | 'ordinary';

/** A block's role, for one DV or for any, and the candidate that gives it that. */
export function roleOf(
  scene: Scene,
  side = scene.subject,
  index = scene.block,
  dv?: string,
): { role: Role; candidate?: Candidate | undefined } {
  const blocks = scene.page[side] ?? [];
  const at = index - scene.from;
  const block = blocks[at];
  const candidates = block?.candidates.filter((each) => each.dv === (dv ?? each.dv)) ?? [];
  if (!block || candidates.length === 0) return { role: 'ordinary' };
  const attack = candidates.find((each) => each.attack);
  if (attack) return { role: 'attack', candidate: attack };
  const leadsToAttack = (from: number, { partnerOut }: Candidate): boolean => {
    const next = blocks[from + 1]?.candidates.find(({ partnerIn }) => partnerIn === partnerOut);
    return next !== undefined && (next.attack || leadsToAttack(from + 1, next));
  };
  const leading = candidates.find((each) => leadsToAttack(at, each));
  if (leading) {
    const { partnerIn } = leading;
    const startsHere =
      partnerIn === block.chainingIn ||
      blocks[at - 1]?.candidates.every(({ partnerOut }) => partnerOut !== partnerIn);
    return { role: startsHere ? 'first' : 'earlier', candidate: leading };
  }
  const near = candidates.find(
    ({ partnerOut }) => differingBits(partnerOut, block.chainingOut) <= NEAR_BITS,
  );
  if (near) return { role: 'near', candidate: near };
  const shortened = candidates.find(({ partnerIn }) => partnerIn === block.chainingIn);
  return { role: shortened ? 'shortened' : 'survivor', candidate: shortened ?? candidates[0] };
}

/** The candidate whose partner is shown: the chosen DV's if it passes the filter, or else the one that sets the block's role. */
export function candidateOf(scene: Scene): Candidate | undefined {
  const chosen = chosenBlock(scene)?.candidates.find(({ dv }) => dv === scene.dv);
  return chosen ?? roleOf(scene).candidate;
}

export function dvOf(scene: Scene): string {
  return scene.dv ?? candidateOf(scene)?.dv ?? chosenBlock(scene)?.prefixSurvivors[0] ?? FAMOUS_DV;
}

/** The chosen block's role for the DV on show. */
export function shownRole(scene: Scene): Role {
  return roleOf(scene, scene.subject, scene.block, dvOf(scene)).role;
}

type Distance = [before: number, after: number];

/** The bits by which a block's chaining values differ from the other file's, or for a lone file, from its attack partner's. */
export function distanceAt(scene: Scene, index = scene.block): Distance | undefined {
  const [own, twin] = blocksAt(scene, index);
  const partner = scene.page.length === 1 ? attackIn(own) : undefined;
  const otherIn = twin?.chainingIn ?? partner?.partnerIn;
  const otherOut = twin?.chainingOut ?? partner?.partnerOut;
  if (!own || !otherIn || !otherOut) return undefined;
  return [differingBits(own.chainingIn, otherIn), differingBits(own.chainingOut, otherOut)];
}

export function conditionsOf(scene: Scene): Checked | undefined {
  const block = chosenBlock(scene);
  return block && checkConditions(block.data, dvNamed(dvOf(scene)), chosenFile(scene).kernel);
}

export interface Inside extends Recompression {
  readonly moves: readonly Move[];
  /** The step that the reader is at. */
  readonly at: number;
}

export function insideOf(scene: Scene): Inside | undefined {
  const block = chosenBlock(scene);
  if (!block) return undefined;
  const recompression = recompress(block, dvNamed(dvOf(scene)));
  const moves = lastLocalCollision(recompression);
  return { ...recompression, moves, at: scene.at ?? moves[0]!.step };
}

/** The most steps that recompression runs in one direction. */
export const FULL_REACH = 65;

export interface Attempt extends Recompression {
  readonly title: string;
  readonly role: Role;
}

/** Two recompressions to compare: the chosen block's, and an ordinary survivor's if it is an attack, or else an attack's. */
export function attemptsOf(scene: Scene): readonly [own: Attempt, other: Attempt] | undefined {
  const block = chosenBlock(scene);
  if (!block || !scene.knownAttack) return undefined;
  const title = `Block ${block.index} of ${chosenFile(scene).name}`;
  const own = { ...recompress(block, dvNamed(dvOf(scene))), title, role: shownRole(scene) };
  if (own.role !== 'attack') {
    const attack = recompress(scene.knownAttack, dvNamed(FAMOUS_DV));
    return [own, { ...attack, title: 'SHAttered’s attack block', role: 'attack' }];
  }
  const data = hexOf(witnessBlock([own.dv.name], 1));
  const survivor = recompress({ data, chainingIn: block.chainingIn }, own.dv);
  return [own, { ...survivor, title: 'An ordinary survivor', role: 'survivor' }];
}
