/** The clones that a repair may read, and which repository each belongs to. */
import { UserError } from '../../errors.ts';
import { Graph } from '../snapshot/graph.ts';
import { locate } from '../snapshot/locate.ts';
import { type Git, gitWith } from './git.ts';

export interface Clone {
  readonly git: Git;
  /** Its tips and its commits, whether or not a ref leads to them. */
  readonly history: () => Promise<string[]>;
  /** Each ref's id, or the name of the ref that it points to. */
  readonly refs: Map<string, string>;
  /** The URL of each remote, by its name. */
  readonly remotes: [name: string, url: string][];
  readonly isBare: boolean;
}

/** A clone's evidence about a repository: the `refs` that it fetched from there, its `own` refs, and the remote's HEAD. */
export interface Testimony extends Pick<Clone, 'refs' | 'isBare'> {
  readonly own: Map<string, string>;
  readonly head: string | undefined;
}

const isId = (value: string): boolean => /^[\da-f]+$/.test(value);

/** Opens the clone at `path`, and each of its submodules as a further clone. */
export async function readClones(path: string, signal?: AbortSignal): Promise<Clone[]> {
  const clones: Clone[] = [];
  for (const { path: GIT_DIR } of new Graph(locate(path)).repositories) {
    const git = gitWith({ GIT_DIR }, signal);
    const pairs = async (...args: string[]): Promise<[string, string][]> =>
      (await git(args)).lines.map((line) => line.split(/ (.*)/) as [string, string]);
    const bare = await git(['rev-parse', '--is-bare-repository']);
    if (!bare.ok) break;
    const value = '%(if)%(symref)%(then)%(symref)%(else)%(objectname)%(end)';
    const refs = new Map(await pairs('for-each-ref', `--format=%(refname) ${value}`));
    refs.set('HEAD', (await git(['symbolic-ref', 'HEAD'])).lines[0] ?? '');
    const tips = [...refs.values()].filter(isId);
    const all = ['--batch-all-objects', '--unordered', '--batch-check=%(objecttype) %(objectname)'];
    let ids: string[] | undefined;
    const history = async (): Promise<string[]> =>
      (ids ??= tips.concat(
        (await pairs('cat-file', ...all)).flatMap(([type, id]) => (type === 'commit' ? id : [])),
      ));
    const remotes = await pairs('config', '--get-regexp', String.raw`^remote\..*\.url$`);
    for (const remote of remotes) remote[0] = remote[0].slice('remote.'.length, -'.url'.length);
    clones.push({ git, history, refs, remotes, isBare: bare.lines[0] === 'true' });
  }
  if (clones.length > 0) return clones;
  throw new UserError(`git does not open ${path} as a repository; give --from a sound clone`);
}

/** How many trailing components two paths or URLs share. */
function likeness(...paths: [string, string]): number {
  const [a = [], b = []] = paths.map((path) => path.replace(/[/\\]?\.git\/?$/, '').split(/[/\\:]/));
  return [...a, ''].findIndex((_, n) => n === a.length || a.at(-1 - n) !== b.at(-1 - n));
}

/** A clone's evidence about `home`. There is none if its remote is more like one of the `others`, such as a fork. */
export function testimonyOf(clone: Clone, home: string, others: readonly string[]): Testimony[] {
  const best = (path: string): number =>
    Math.max(0, ...clone.remotes.map(([, url]) => likeness(url, path)));
  const score = best(home);
  if (others.some((other) => best(other) > score)) return [];
  const own = new Map([...clone.refs].filter(([, value]) => isId(value)));
  if (clone.isBare) return [{ refs: own, own, head: clone.refs.get('HEAD'), isBare: true }];

  const remotes = clone.remotes.flatMap(([name, url]) =>
    likeness(url, home) === score ? name : [],
  );
  const prefix = `refs/remotes/${remotes.includes('origin') ? 'origin' : remotes[0]}/`;
  const renamed = (name = ''): string =>
    name.startsWith(prefix) ? `refs/heads/${name.slice(prefix.length)}` : name;
  const got = [...own].filter(([name]) => name.startsWith(prefix) || name.startsWith('refs/tags/'));
  const refs = new Map(got.map(([name, id]) => [renamed(name), id]));
  return [{ refs, own, head: renamed(clone.refs.get(`${prefix}HEAD`)), isBare: false }];
}
