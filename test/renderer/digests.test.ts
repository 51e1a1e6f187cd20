import { expect, test } from 'vitest';
import { gitAmong } from '../../renderer/digests/git-objects.ts';

test("files of git's anywhere in a list lead to what Repository can verify", () => {
  const id = 'c'.repeat(38);
  const paths = {
    '/srv/a.git/objects/pack/pack-1.pack': '/srv/a.git',
    [`/srv/b/.git/objects/ab/${id}`]: '/srv/b',
    [`C:\\c\\.git\\objects\\ab\\${id}`]: 'C:\\c',
    '/backups/monday.bundle': '/backups/monday.bundle',
    '/packs/one.pack': '/packs/one.pack',
  };
  const others = ['/srv/a.git/HEAD', '/src/objects/ab/readme'];
  expect(gitAmong([...others, ...Object.keys(paths)])).toEqual(Object.values(paths));
});
