import { chmodSync, copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serializePlan, shippedPlan, withoutGroup } from '../../solver/index.ts';
import { CC } from '../native/core/builds.ts';
import { CLI, ROOT, scratch, sha1scope, testWith, write } from '../tools.ts';
import { passes } from './modules.ts';

/** .ci/go-git makes it. */
const GO_GIT = join(ROOT, '.cache/go-git/src');
const tune = (...flags) => sha1scope(['tune', '--seconds', '1', '--json', ...flags]);

testWith(
  'go',
  'git',
  CC,
  GO_GIT,
)('the docs lead from a sweep to a go-git program', () => {
  const [program, tools] = [scratch(), scratch()];
  const modules = [...readdirSync(GO_GIT), 'github.com/go-git/go-git/v5'].flatMap((path) => [
    `require ${path} v${path.endsWith('v5') ? 5 : 0}.0.0`,
    `replace ${path} => ${join(GO_GIT, path.replace('/v5', ''))}`,
  ]);
  write(join(program, 'go.mod'), ['module program', 'go 1.24', ...modules].join('\n'));
  copyFileSync(join(ROOT, 'test/modules/list-ids.go'), join(program, 'main.go'));
  write(join(tools, 'sha1scope'), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`);
  chmodSync(join(tools, 'sha1scope'), 0o755);

  const page = readFileSync(join(ROOT, 'docs/exporting.md'), 'utf8');
  const script = [...page.matchAll(/^```sh\n([^]*?)^```/gm)].map(([, lines]) => lines).join('');
  const output = passes(program, `export PATH=${tools}:$PATH SHA1SCOPE_QUICK_SECONDS=2\n${script}`);
  expect(output).toMatch(/^To export it: sha1scope export --lang go --kernel \S+ -o sha1dc$/m);

  const [made, ...ids] = passes(
    tools,
    `git init -q; cp -r ${join(ROOT, 'solver')} .; git add solver
     git cat-file --batch-all-objects --batch-check='%(objectname)' | tee ids | git pack-objects -q --stdout > pack
     ${join(program, 'program')} pack`,
  ).split(/(?<=\n)/);
  expect(made).toBe('*sha1dc.digest\n');
  expect(ids.join('')).toBe(readFileSync(join(tools, 'ids'), 'utf8'));
  expect(ids.length).toBeGreaterThan(20);
});

for (const [lang, program] of Object.entries({ go: 'go', rust: 'rustc' })) {
  testWith(program, CC)(`${lang} is timed beside two plans of one budget and a rival`, () => {
    const plans = [0, 1].map((group) => {
      const path = join(scratch(), `without-${group}.json`);
      write(
        path,
        serializePlan(withoutGroup({ ...shippedPlan('scalar', 71), isa: 'scalar' }, group)),
      );
      return path;
    });
    const kernel = ['--kernel', 'portable+scalar@70', '--compress', 'portable'];
    const rival = ['--rival', 'libcrypto.so.3'];
    const { status, stdout, stderr } = tune(
      '--lang',
      lang,
      ...kernel,
      ...rival,
      '--plan',
      ...plans,
    );
    expect(status, stderr).toBe(0);
    const run = JSON.parse(stdout);
    expect(run).toMatchObject({ lang, command: expect.stringContaining(`--lang ${lang}`) });
    expect(run.machine.compiler).toMatch(new RegExp(`^${program} \\d+\\.\\d+$`));
    expect(run.rivals).toHaveLength(1);
    expect(run.points.map(({ name }) => name)).toEqual([undefined, 'without-0', 'without-1']);
    for (const point of run.points)
      expect(point.tailEntryCounted).toBeCloseTo(point.tailEntryPredicted, 1);
    expect(new Set(run.points.map((point) => point.tailEntryCounted)).size).toBe(3);
  });

  test(`without ${program}, one line names it`, () => {
    const env = { ...process.env, PATH: scratch() };
    const { status, stderr } = sha1scope(['tune', '--quick', '--lang', lang], { env });
    expect(status).toBe(1);
    expect(stderr).toMatch(
      new RegExp(`^sha1scope: this needs \\w+, and "${program}" cannot .*\n$`),
    );
  });
}

test.each([
  [['--many'], /only C is timed on many messages/],
  [['--stages'], /only C is timed in stages/],
  [['--kernel', 'portable+bitslice'], /there is no portable\+bitslice kernel in Go/],
  [['--cc', 'true'], /"true" cannot be run: it is not go/],
])('tune --lang go %j is refused', (flags, cause) => {
  expect(tune('--lang', 'go', ...flags)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(cause),
  });
});
