/** Node decodes arguments as UTF-8, which loses any other name. Linux keeps the original bytes. */
import { readFileSync } from 'node:fs';

const LOST = '\ufffd';

function originalArguments(): Buffer[] {
  try {
    const words = readFileSync('/proc/self/cmdline', 'latin1').split('\0');
    return words.map((word) => Buffer.from(word, 'latin1'));
  } catch {
    return []; // Not Linux.
  }
}

/** Operands, which must be in their command-line order, as the bytes that were typed. */
export function rawOperands(operands: readonly string[]): Buffer[] {
  const originals = operands.some((operand) => operand.includes(LOST)) ? originalArguments() : [];
  const remaining = originals.values();
  return operands.map((operand) => {
    // Different bytes can decode alike, so each search goes on from the last match.
    if (operand.includes(LOST)) {
      for (const original of remaining) if (original.toString() === operand) return original;
    }
    return Buffer.from(operand);
  });
}
