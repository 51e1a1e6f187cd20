// Drives the view's own actions and store, on the lab that the one-file lesson runs.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { useRunningTask } from '../../../renderer/api/task.ts';
import * as actions from '../../../renderer/collisions/actions.ts';
import { conditionsOf, dvOf, shownRole } from '../../../renderer/collisions/facts.ts';
import { BACKGROUND } from '../../../renderer/collisions/narration/background.ts';
import { narrate } from '../../../renderer/collisions/narration/index.ts';
import { verdictOf } from '../../../renderer/collisions/narration/verdict.ts';
import { move, revise, useLab } from '../../../renderer/collisions/store.ts';
import { STEP_IDS } from '../../../renderer/collisions/story.ts';
import { DVS, seededRandom, witnessBlock } from '../../../solver/index.ts';
import { KNOWN_COLLISIONS, seededBytes } from '../../engine/known-answers.ts';
import { collisionFile, scratch } from '../../tools.ts';
import { claimsAbout, KNOWN_BLOCKS, truthOf } from './claims.ts';

vi.mock('../../../renderer/api/transport.ts', () => import('../../../lesson/transport.ts'));
vi.mock('../../../renderer/collisions/host.ts', () => ({
  host: { pickPaths: async () => [collisionFile('sha-mbles-1.bin')] },
}));
vi.mock('../../../renderer/kit/toasts.tsx', () => ({ notify() {}, dismissWarnings() {} }));
// Node has no canvas. The end-to-end test draws real cards.
vi.mock('../../../renderer/collisions/card.ts', () => ({
  CARD: { width: 1, height: 1 },
  drawCard: (caption) => btoa(caption),
}));

const random = seededRandom(14);
const current = () => useLab.getState().scene;

/** Does something, and waits for the scene or the error that it leads to. */
function after(action) {
  return new Promise<void>((resolve) => {
    const stop = useLab.subscribe(() => (stop(), resolve()));
    action();
  });
}
const go = (change) => after(() => move(() => change));

function bytesOf({ origin, flips }) {
  const bytes = origin.witness
    ? Buffer.from(witnessBlock([origin.witness], origin.seed))
    : origin.base64
      ? Buffer.from(origin.base64, 'base64')
      : readFileSync(origin.path ?? collisionFile(origin.example));
  for (const offset of flips) bytes[offset] ^= 0xff;
  return bytes;
}

const truths = new Map();
function truth(sources, framing, reducedRound) {
  const key = JSON.stringify([sources, framing, reducedRound]);
  if (!truths.has(key)) truths.set(key, truthOf(sources.map(bytesOf), framing, reducedRound));
  return truths.get(key);
}

const untried = new Map<string, boolean>();
const rolesSeen = { inside: new Set(), recompression: new Set() };

const compiled = {};
const regExpOf = (pattern) => (compiled[pattern] ??= new RegExp(`^(?:${pattern})$`));

/** Every sentence is background, or a known claim that holds. */
function holdWords() {
  const scene = current();
  const { files, reducedRound } = scene.opened;
  const sources = files.map(({ source }) => source);
  const { claims, role } = claimsAbout({
    scene,
    now: truth(sources, scene.framing, reducedRound),
    bare: truth(sources, 'file', reducedRound),
    before: truth(
      sources.map((source) => ({ ...source, flips: [] })),
      scene.framing,
      reducedRound,
    ),
    dv: dvOf(scene),
    conditions: scene.step === 'conditions' ? conditionsOf(scene)?.conditions : undefined,
  });
  // The role is also the badge of these two steps.
  if (role && rolesSeen[scene.step]?.add(role)) expect(shownRole(scene)).toBe(role);
  const { heading = '', text = '' } = narrate(scene) ?? {};
  const [, verdict, detail] = verdictOf(scene);
  const claimed = Object.values(BACKGROUND).reduce((rest, known) => rest.replace(known, ''), text);
  const sentences = `${heading}. ${claimed} ${verdict}. ${detail}`
    .split(/\.(?: |$)/)
    .map((each) => each.trim());
  for (const [pattern] of claims) untried.set(pattern, untried.get(pattern) ?? true);
  for (const sentence of sentences.filter(Boolean)) {
    const matchOf = (pattern) => regExpOf(pattern).exec(sentence);
    const [pattern, holds] = claims.find(([each]) => matchOf(each)) ?? [];
    if (!holds?.(...matchOf(pattern).slice(1))) {
      const where = JSON.stringify({
        ...scene,
        opened: sources,
        page: 0,
        knownAttack: 0,
        reducedRound,
      });
      expect.fail(`${holds ? 'false' : 'unknown'}: "${sentence}" at ${where}`);
    }
    untried.set(pattern, false);
  }
}

async function wander() {
  const { step, opened } = current();
  holdWords();
  const blocks =
    step === 'filter' || step === 'recompression'
      ? [0, 1, 3, 8]
      : step === 'difference' || step === 'partner'
        ? [0, 3]
        : [];
  for (const block of [...blocks, random() % (step === 'difference' ? KNOWN_BLOCKS : 16)]) {
    await go({ framing: 'file', block, subject: random() % opened.files.length, dv: undefined });
    holdWords();
  }
  for (let turn = 0; turn < 3 && ['inside', 'conditions', 'recompression'].includes(step); turn++) {
    const reach = turn === 0 ? random() % 65 : undefined;
    await go({ dv: DVS[random() % DVS.length].name, at: 40 + (random() % 30), reach });
    holdWords();
  }
  await go({ framing: 'blob' });
  holdWords();
}

async function walk() {
  for (const step of STEP_IDS.slice(0, -2)) {
    // From here each step starts at the attack, and not where the last one wandered to.
    await go({ step: 'overview' });
    await after(() => actions.goToStep(step));
    expect(current().step).toBe(step);
    await wander();
  }
}

async function flipAt(offset, where) {
  await go({ framing: 'file', block: offset >> 6, subject: 0 });
  useLab.setState({ cursor: offset & 63 });
  await after(() => actions.flip(where));
}

async function walkWithEachToggle(flips) {
  await walk();
  for (const [offset, where] of flips) {
    await flipAt(offset, where);
    await walk();
    await after(actions.resetFlips);
  }
  if (flips.length > 0) await flipAt(...(flips[0] as [number, string]));
  await after(() => revise(({ reducedRound }) => ({ reducedRound: !reducedRound })));
  await walk();
}

function openGenerated(...contents) {
  const paths = contents.map((bytes) => {
    const path = join(scratch(), 'file');
    writeFileSync(path, bytes);
    return path;
  });
  return actions.openFiles(paths).then(() => paths);
}

test.each([
  [
    'SHAttered',
    [
      [400, 'both'],
      [260, 'subject'],
    ],
  ],
  [
    'Shambles',
    [
      [10, 'subject'],
      [600, 'both'],
    ],
  ],
  ['Reduced-round', [[5, 'subject']]],
])('every claim about %s holds', async (name, flips) => {
  await actions.openExample(name);
  await walkWithEachToggle(flips);
});

const some = seededBytes(3000);
test.each([
  ['equal files', [some, some]],
  ['unrelated files', [some, seededBytes(3000, 1)]],
  ['a file and a longer copy', [some, Buffer.concat([some, seededBytes(5000, 2)])]],
  ['a file and an empty one', [some, Buffer.alloc(0)]],
  ['a file alone', [some]],
  ['an attack alone', [KNOWN_COLLISIONS[0].bytes.subarray(0, 500)]],
  ['two attacks', [KNOWN_COLLISIONS[0].bytes.subarray(0, 700), KNOWN_COLLISIONS[2].bytes]],
  ['an empty file', [Buffer.alloc(0)]],
])('every claim about %s holds', async (_, contents) => {
  await openGenerated(...contents);
  await walkWithEachToggle(contents[0].length > 0 ? [[400, 'subject']] : []);
});

test('every claim about a witness and a made pair holds, and the files come back after them', async () => {
  await actions.openExample('Shambles');
  const { opened } = current();
  for (const { name } of DVS) {
    await actions.makeWitness(name);
    expect(narrate(current()).text).toContain(`passes for ${name}`);
    holdWords();
  }
  for (const step of ['witness', 'pair']) {
    await after(() => actions.goToStep(step));
    await wander();
    await flipAt(30, 'subject');
    await wander();
  }
  await after(() => actions.goToStep('flip'));
  expect(current().opened).toBe(opened);
});

test.each([
  ['SHAttered', [0, 3, 4, 8], undefined],
  ['SHAttered', [3], 260],
  ['Shambles', [1, 5], undefined],
  ['Reduced-round', [1], undefined],
])('Inside and Recompression hold at each step in %s, blocks %j', async (name, blocks, flip) => {
  await actions.openExample(name);
  if (current().opened.reducedRound) await after(() => revise(() => ({ reducedRound: false })));
  if (flip) await flipAt(flip, 'subject');
  for (const block of blocks) {
    await go({ step: 'recompression', framing: 'file', block, subject: 0, dv: undefined });
    holdWords();
    for (let at = 0; at < 80; at++) {
      await go({ step: 'inside', at });
      holdWords();
    }
  }
});

test('the walks above met every claim, and each role of a block', () => {
  const roles = new Set('attack first earlier near shortened survivor ordinary'.split(' '));
  expect(rolesSeen).toEqual({ inside: roles, recompression: roles });
  expect([...untried].filter(([, unused]) => unused)).toEqual([]);
});

test("SHAttered's block 3 is called the attack's first block", async () => {
  await actions.openExample('SHAttered');
  await go({ step: 'filter', block: 3 });
  expect(narrate(current()).heading).toBe('This is the attack’s first block');
});

test('with two different attacks open, Inside and the verdict keep each block with its file', async () => {
  await actions.openFiles(['shattered-1.pdf', 'sha-mbles-1.bin'].map(collisionFile));
  await go({ step: 'overview' });
  await after(() => actions.goToStep('inside'));
  expect(shownRole(current())).toBe('attack');
  expect(verdictOf(current())[2]).toContain('block 4 of file A, and block 9 of file B');
});

test('a file that is compared with another keeps its mode and its flips', async () => {
  await actions.openExample('Reduced-round');
  await flipAt(5, 'subject');
  await actions.chooseSecondFile();
  const files = [{ source: { flips: [5] } }, { name: 'sha-mbles-1.bin' }];
  expect(current().opened).toMatchObject({ reducedRound: true, files });
});

test('a witness is made while a sweep runs, with no question asked', async () => {
  await actions.openExample('SHAttered');
  const running = { label: 'Tuning', stopping: false, controller: new AbortController() };
  useRunningTask.setState({ running });
  await actions.goToStep('witness');
  useRunningTask.setState({ running: undefined });
  expect(current().opened.files[0].name).toMatch(/^Witness/);
});

test('a flip reports that the file has changed, and does not load it', async () => {
  const [path] = await openGenerated(some);
  appendFileSync(path, 'more');
  await flipAt(1, 'subject');
  expect(useLab.getState().error).toContain('changed while it was open');
  expect(current().opened.files[0].size).toBe(some.length);
});
