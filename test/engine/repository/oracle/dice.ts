import { createHash } from 'node:crypto';

/** Choices that follow from `seed` alone, so that one case can be run again by itself. */
export function dice(seed) {
  let throws = 0;
  const below = (limit) =>
    createHash('sha256').update(`${seed} ${throws++}`).digest().readUInt32BE() % limit;
  return { below, pick: (items) => items[below(items.length)], oneIn: (n) => below(n) === 0 };
}
