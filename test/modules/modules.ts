// What the tests of the exports in Go and Rust share.
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { moduleFiles } from '../../engine/export/module-files.ts';
import { defaultKernelsIn } from '../../solver/dispatch.ts';
import { codeOf } from '../../solver/emit/code.ts';
import { compiledBudgets, shippedPlan, withoutGroup } from '../../solver/index.ts';
import { CC } from '../native/core/builds.ts';
import { REFERENCE } from '../reference.ts';
import { collisionFile, scratch, sha1scope, write } from '../tools.ts';

export const OFFLINE = { GOPROXY: 'off', GOTOOLCHAIN: 'local', CARGO_NET_OFFLINE: 'true' };

/** Runs a line of shell in a folder. */
export function run(cwd, line) {
  const env = { ...process.env, ...OFFLINE };
  const { status, stdout, stderr } = spawnSync('sh', ['-ec', line], { cwd, env, encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

export function passes(cwd, line) {
  const { status, output } = run(cwd, line);
  expect(status, `${line}\n${output}`).toBe(0);
  return output;
}

/** The default export. Its test data also gets the reference library's answers for the public collisions. */
export function exported(lang) {
  const folder = scratch();
  expect(sha1scope(['export', '--lang', lang, '-o', folder]).stderr).toBe('');
  const reference = join(scratch(), 'sha1dcsum');
  const sources = ['src/main.c', 'lib/sha1.c', 'lib/ubc_check.c'];
  execFileSync(CC, ['-Ilib', ...sources, '-o', reference], { cwd: REFERENCE });
  const names = ['shattered-1.pdf', 'shattered-2.pdf', 'sha-mbles-1.bin', 'sha-mbles-2.bin'];
  for (const path of [...names, 'sha1_reducedsha_coll.bin'].map(collisionFile)) {
    const answer = execFileSync(reference, [path], { encoding: 'utf8' });
    const kind = answer.includes('*coll*') ? 'attacked' : 'sound';
    const line = `${kind} 00000000 ${answer.slice(0, 40)} ${readFileSync(path, 'hex')}\n`;
    appendFileSync(join(folder, 'testdata/witnesses.txt'), line);
  }
  return folder;
}

/** An export with each pair's least and greatest budget, and a plan of the user's for each pair. */
export function exportedExtremes(lang) {
  const kernels = defaultKernelsIn(lang).flatMap((pair) => {
    const { budget, groups } = withoutGroup({ ...shippedPlan(pair.isa, 12), isa: pair.isa }, 3);
    const ends = [0, compiledBudgets(pair).at(-1)].map((end) => ({ ...pair, budget: end }));
    return [...ends, { ...pair, budget, groups }];
  });
  const folder = scratch();
  for (const [path, text] of moduleFiles(lang, kernels.map(codeOf)))
    write(join(folder, path), text);
  return folder;
}

/** Each mutant is a file, a pattern in it and its replacement. It must build, and then fail a test. */
export function expectCaught(folder, test, mutants) {
  for (const [name, pattern, replacement] of mutants) {
    const [path, before] = [join(folder, name), readFileSync(join(folder, name), 'utf8')];
    expect(before).toMatch(pattern);
    writeFileSync(path, before.replace(pattern, replacement));
    expect(run(folder, test).output, `${pattern}`).toMatch(/^--- FAIL|^test result: FAILED/m);
    writeFileSync(path, before);
  }
}
