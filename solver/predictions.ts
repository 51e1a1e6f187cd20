/** What the shipped plans should do on whole messages, whose last blocks are not random. */
import type { Isa } from './kernel-id.ts';
import { testsOf } from './packing.ts';
import { paddedEntry, paddedShapes, type Sample, sampleOf, shareEntering } from './padding.ts';
import { shippedGroups, shippedPlan } from './shipped.ts';

const SAMPLED_BLOCKS = 2 ** 17;

/** A sweep asks about one size for every plan. */
let remembered: { messageBytes: number; sample: Sample } | undefined;

/** The share of all blocks that enter the tail, over random messages of one size. */
export function tailEntryForMessages(isa: Isa, budget: number, messageBytes: number): number {
  const shapes = paddedShapes(messageBytes);
  if (remembered?.messageBytes !== messageBytes) {
    const varies = shapes.some(({ randomBytes }) => randomBytes > 0);
    remembered = { messageBytes, sample: sampleOf(shapes, varies ? SAMPLED_BLOCKS : 32) };
  }
  const whole = Math.floor(messageBytes / 64);
  const padded = shareEntering(testsOf(shippedGroups(isa, budget)), remembered.sample);
  const entering = whole * shippedPlan(isa, budget).tailEntry + shapes.length * padded;
  return entering / (whole + shapes.length);
}

/** The share of padded blocks that enter the tail, over messages of every size under 512 bytes. */
export function paddedTailEntry(isa: Isa, budget: number): number {
  return paddedEntry(testsOf(shippedGroups(isa, budget)));
}
