import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './tools.ts';

const PAGES = ['.', 'docs'].flatMap((folder) =>
  readdirSync(join(ROOT, folder)).flatMap((name) =>
    name.endsWith('.md') ? join(ROOT, folder, name) : [],
  ),
);

/** As GitHub spells a heading in an address. */
const anchorsOf = (page) =>
  Array.from(readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link in the docs leads to a file, and to a heading that it has', () => {
  const links = PAGES.flatMap((page) =>
    Array.from(
      readFileSync(page, 'utf8').matchAll(/\]\((?!http)([^#)]*)#?([^)]*)\)/g),
      ([, file, anchor]) => ({
        page,
        target: file ? join(dirname(page), file) : page,
        anchor,
      }),
    ),
  );
  expect(links.length).toBeGreaterThan(30);
  expect(
    links.filter(
      ({ target, anchor }) =>
        !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
    ),
  ).toEqual([]);
});
