/** Returns 32 random bits a call. */
export type Random = () => number;

/**
 * A seeded generator in integer arithmetic only, so that every platform finds the same plans. It
 * hashes a counter together with the seed, so streams of different seeds do not overlap.
 */
export function seededRandom(seed: number): Random {
  const key = mix(seed + 1);
  let counter = 0;
  return () => mix(mix(++counter) ^ key);
}

/** MurmurHash3's finaliser. */
function mix(input: number): number {
  let word = Math.imul(input ^ (input >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return (word ^ (word >>> 16)) >>> 0;
}

export function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  const rest = [...items];
  return items.map(() => rest.splice(random() % rest.length, 1)[0]!);
}
