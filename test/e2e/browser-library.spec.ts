// The library as a web project gets it: through Vite with no configuration, in a page and a worker.
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { build, createLogger, preview } from 'vite';
import { launchChromium, ROOT } from './launch.ts';
import { scratch } from './scratch.ts';

const CHECKS = `
import { CollisionError, createHash, hash, hashMany } from 'sha1scope';
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
const thrown = (call) => { try { call(); } catch (error) { return error; } };
export function check(attack) {
  const messages = Array.from({ length: 50 }, (_, n) => 'é'.repeat(37 * n));
  const error = thrown(() => hashMany([...messages, attack, 'abc']));
  return {
    kind: hash('abc').constructor.name,
    abc: [hex(hash('abc')), hash('sha1', 'abc'), createHash('sha1').update('6162', 'hex').copy().update('c').digest('hex')],
    base64: createHash().update(new TextEncoder().encode('abc').buffer).digest('base64'),
    many: hashMany(messages).map(hex),
    attack: [error instanceof CollisionError, error.indexes, hex(error.digest), thrown(() => hash(attack)).code],
    errors: [thrown(() => hash(42)).code, thrown(() => createHash('sha256')).message],
  };
}`;

const FILES = {
  'index.html': '<script type="module" src="page.js"></script>',
  'checks.js': CHECKS,
  'worker.js': `import { check } from './checks.js'; onmessage = ({ data }) => postMessage(check(data));`,
  'page.js': `import { check } from './checks.js';
    window.checkBoth = (bytes) => new Promise((resolve, reject) => {
      const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
      worker.onmessage = ({ data }) => resolve([check(new Uint8Array(bytes)), data]);
      worker.onerror = reject;
      worker.postMessage(new Uint8Array(bytes));
    });`,
};

test('the library works in a page and in a worker, with no polyfills', async () => {
  const root = scratch();
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(root, name), text);
  for (const path of ['package.json', 'dist/engine/browser.js']) {
    cpSync(join(ROOT, path), join(root, 'node_modules/sha1scope', path));
  }
  const warnings = [];
  const customLogger = { ...createLogger('silent'), warn: (text) => warnings.push(text) };
  await build({ root, configFile: false, customLogger, logLevel: 'warn' });
  expect(warnings).toEqual([]);

  const server = await preview({ root, configFile: false, logLevel: 'silent' });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    const attack = readFileSync(join(ROOT, 'assets/collisions/sha-mbles-1.bin'));
    const node = (data, encoding = 'hex') => createHash('sha1').update(data).digest(encoding);
    const expected = {
      kind: 'Uint8Array',
      abc: [node('abc'), node('abc'), node('abc')],
      base64: node('abc', 'base64'),
      many: Array.from({ length: 50 }, (_, n) => node('é'.repeat(37 * n))),
      attack: [true, [50], node(attack), 'ERR_SHA1_COLLISION'],
      errors: ['ERR_INVALID_ARG_TYPE', expect.stringMatching(/only SHA-1, not "sha256"/)],
    };
    expect(await page.evaluate((bytes) => window.checkBoth(bytes), [...attack])).toEqual([
      expected,
      expected,
    ]);
  } finally {
    await browser.close();
    await server.close();
    rmSync(root, { recursive: true });
  }
});
