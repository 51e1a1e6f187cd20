import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { DIGEST_FILE, digestOfInputs, emit } from '../../scripts/simulate/inputs.ts';
import { CC } from '../native/core/builds.ts';
import { scratch, testWith } from '../tools.ts';

const digest = (emitted) => digestOfInputs(emitted, scratch(), CC);

testWith(CC)('the simulated runs are of the ARM kernels as they are now', () => {
  expect(digest(emit()), 'run "npm run simulate"').toBe(readFileSync(DIGEST_FILE, 'utf8').trim());
});

testWith(CC)("a kernel's code makes them stale, but a comment or x86's code does not", () => {
  const emitted = emit(['armv8+neon@14']);
  const withLine = (line) => {
    const path = 'kernels/armv8-neon-14.inc';
    return digest(new Map(emitted).set(path, `${emitted.get(path)}\n${line}\n`));
  };
  const before = digest(emitted);
  expect(withLine('int more;')).not.toBe(before);
  expect(withLine('/* A remark. */\n#ifdef SHA1SCOPE_X64\nint more;\n#endif')).toBe(before);
});
