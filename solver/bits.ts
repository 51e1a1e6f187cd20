/** The few operations on words and lists that JavaScript lacks. */

export function rotateLeft(word: number, by: number): number {
  return ((word << by) | (word >>> (32 - by))) >>> 0;
}

export function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** 0, 1, ... count - 1, each plus `from`. */
export function range(count: number, from = 0): number[] {
  return Array.from({ length: count }, (_, index) => from + index);
}

export function sum<Item>(items: readonly Item[], valueOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

/** Splits items into lists that each have one key, in the order in which the keys first appear. */
export function splitBy<Item>(items: readonly Item[], keyOf: (item: Item, at: number) => unknown) {
  const lists = new Map<unknown, [Item, ...Item[]]>();
  for (const [at, item] of items.entries()) {
    const key = keyOf(item, at);
    if (lists.has(key)) lists.get(key)!.push(item);
    else lists.set(key, [item]);
  }
  return [...lists.values()];
}
