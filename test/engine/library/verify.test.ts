import { execFileSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { verify, verifyAll } from '../../../engine/index.ts';
import { CLI, collisionFile, ROOT, scratch, testWith } from '../../tools.ts';

testWith('git')('verify resolves with the report, whatever the verdict', async () => {
  const cwd = scratch();
  execFileSync('git', ['init', '--quiet'], { cwd });
  execFileSync('git', ['hash-object', '-w', collisionFile('shattered-1.pdf')], { cwd });
  expect(await verify(cwd)).toMatchObject({ verdict: 'verified', objects: 1 });
  expect(await verify(cwd, { contents: true })).toMatchObject({ verdict: 'collision' });
  expect(await verify(cwd, { signal: AbortSignal.abort() })).toMatchObject({
    verdict: 'incomplete',
  });
  for (const folders of [cwd, [Buffer.from(cwd)]]) {
    expect(await verifyAll(folders, { contents: true })).toMatchObject({
      verdict: 'collision',
      repositories: [{ objects: 1 }],
    });
  }
});

test('verify rejects a wrong argument', async () => {
  await expect(verify(42)).rejects.toThrow(TypeError);
  await expect(verify('.', null)).rejects.toThrow(TypeError);
  await expect(verify('.', { signal: 1 })).rejects.toThrow(/options.signal/);
  await expect(verify('.', { threads: 0 })).rejects.toThrow(RangeError);
  await expect(verifyAll([42])).rejects.toThrow(TypeError);
  await expect(verifyAll([])).rejects.toThrow(RangeError);
});

/** Node, allowed as few open files as git needs. */
const nodeWithFewFiles = (...args) =>
  spawnSync('sh', ['-c', 'ulimit -n 64; exec "$@"', 'sh', process.execPath, ...args], {
    cwd: ROOT,
    encoding: 'utf8',
  });

testWith('git', 'sh')(
  'few open files are enough, and running out once spoils no later call',
  () => {
    const repository = scratch();
    execFileSync('git', ['init', '--quiet', repository]);
    expect(nodeWithFewFiles(CLI, 'verify', repository)).toMatchObject({ status: 0, stderr: '' });

    const script = `
    import { closeSync, openSync } from 'node:fs';
    import { verify } from 'sha1scope';
    const verdict = () => verify(process.argv[1]).then(({ verdict }) => verdict, () => 'rejected');
    const held = [];
    try { for (;;) held.push(openSync('package.json')); } catch {}
    const starved = await verdict();
    held.forEach((file) => closeSync(file));
    console.log(starved, await verdict());`;
    const { stdout } = nodeWithFewFiles('--input-type=module', '-e', script, repository);
    expect(stdout).toMatch(/^(rejected|incomplete) verified\n$/);
  },
);
