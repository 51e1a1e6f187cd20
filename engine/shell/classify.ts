/** Tells what a dropped path is from its first bytes, so that the app can pick a view for it. */
import { join } from 'node:path';
import { orElse } from '../errors.ts';
import { existsSync, stat } from '../file-system.ts';
import { firstBytes } from '../repository/snapshot/files.ts';
import { isGitFolder } from '../repository/snapshot/locate.ts';
import { findTargets } from '../repository/snapshot/search.ts';

type PathKind = 'repository' | 'run' | 'folder' | 'file';

const GIT_FILE = /^(PACK\0\0\0|# v\d git bundle\n|gitdir: )/;
const RUN_FILE = /"format"\s*:\s*"sha1scope-run"/;

const isRepository = (folder: string): boolean =>
  existsSync(join(folder, '.git')) || orElse(false, () => isGitFolder(folder));

/** What cannot be read counts as a file: the view that gets it then says what is wrong. */
export async function classifyPath(path: string): Promise<PathKind> {
  const status = await stat(path).catch(() => undefined);
  if (status?.isDirectory()) return isRepository(path) ? 'repository' : 'folder';
  // A pipe or a device is never opened, since reading one may block or consume it.
  if (!status?.isFile()) return 'file';
  const head = orElse('', () => firstBytes(path));
  if (GIT_FILE.test(head) || /\.(pack|bundle)$/.test(path)) return 'repository';
  // Without its zero bytes, ASCII in UTF-16 reads like UTF-8.
  return RUN_FILE.test(head.replaceAll('\0', '')) ? 'run' : 'file';
}

export interface Classified {
  path: string;
  kind: PathKind;
  /** For a folder: whether a quick search found repositories below it, or could not tell. */
  repositories?: 'some' | 'none' | 'unknown';
}

const SEARCH_MILLISECONDS = 200;

async function repositoriesBelow(folder: string): Promise<Classified['repositories']> {
  const signal = AbortSignal.timeout(SEARCH_MILLISECONDS);
  const targets = await findTargets({ folders: [folder] }, signal);
  return targets.some((target) => 'kind' in target) ? 'some' : signal.aborted ? 'unknown' : 'none';
}

/** Classifies a dropped path. A pack's .idx, .bitmap or the like is replaced by the pack's own path. */
export async function classify(path: string): Promise<Classified> {
  const pack = path.replace(/\.(idx|rev|bitmap|mtimes|keep|promisor)$/, '.pack');
  const meant = pack !== path && existsSync(pack) ? pack : path;
  const kind = await classifyPath(meant);
  if (kind !== 'folder') return { path: meant, kind };
  return { path: meant, kind, repositories: await repositoriesBelow(meant) };
}
