/** The clones that a repair may read, and which repository each belongs to. */
import { UserError } from '../../errors.ts';
import { Graph } from '../snapshot/graph.ts';
import { locate } from '../snapshot/locate.ts';
import { type Git, gitWith } from './git.ts';

export interface Clone {
  readonly git: Git;
  /** Its tips, and the commits that they lead to. */
  readonly history: () => Promise<string[]>;
  /** Each ref's id, or the name of the ref that it points to. */
  readonly refs: Map<string, string>;
  readonly remotes: readonly { name: string; url: string }[];
  readonly isBare: boolean;
}

/** A clone's evidence about a repository: the `refs` that it fetched from there, its `own` refs, and the remote's HEAD. */
export interface Witness {
  readonly refs: Map<string, string>;
  readonly own: Map<string, string>;
  readonly head: string | undefined;
}

/** Opens the clone at `path`, and each of its submodules as a further clone. */
export async function readClones(path: string, signal?: AbortSignal): Promise<Clone[]> {
  const clones: Clone[] = [];
  for (const { path: GIT_DIR } of new Graph(locate(path)).repositories) {
    const git = gitWith({ GIT_DIR }, signal);
    const words = async (...args: string[]): Promise<[string, string][]> =>
      (await git(args)).lines.map((line) => line.split(/ (.*)/) as [string, string]);
    const bare = await git(['rev-parse', '--is-bare-repository']);
    if (!bare.ok) break;
    const value = '%(if)%(symref)%(then)%(symref)%(else)%(objectname)%(end)';
    const listed = await words('for-each-ref', `--format=%(refname) ${value}`);
    const tips = listed.map(([, id]) => id).filter(isId);
    const refs = new Map(listed).set('HEAD', (await git(['symbolic-ref', 'HEAD'])).lines[0] ?? '');
    let ids: string[] | undefined;
    const history = async (): Promise<string[]> =>
      (ids ??= tips.concat((await git(['rev-list', '--ignore-missing', '--stdin'], tips)).lines));
    const urls = await words('config', '--get-regexp', String.raw`^remote\..*\.url$`);
    const remotes = urls.map(([key, url]) => ({
      name: key.slice('remote.'.length, -'.url'.length),
      url,
    }));
    clones.push({
      git,
      history,
      refs,
      remotes,
      isBare: bare.lines[0] === 'true',
    });
  }
  if (clones.length > 0) return clones;
  throw new UserError(`git does not open ${path} as a repository; give --from a sound clone`);
}

const isId = (value: string): boolean => /^[\da-f]+$/.test(value);

/** How many trailing components two paths or URLs share. */
function likeness(...paths: [string, string]): number {
  const [a = [], b = []] = paths.map((path) =>
    path
      .replace(/[/\\]?\.git\/?$/, '')
      .split(/[/\\:]/)
      .reverse(),
  );
  return [...a, undefined].findIndex((name, at) => name === undefined || name !== b[at]);
}

/** A clone's evidence about `home`. There is none if its remote is more like one of the `others`, such as a fork. */
export function witnessOf(clone: Clone, home: string, others: readonly string[]): Witness[] {
  const best = (path: string): number =>
    Math.max(0, ...clone.remotes.map(({ url }) => likeness(url, path)));
  const score = best(home);
  if (others.some((other) => best(other) > score)) return [];
  const remotes = clone.remotes.filter(({ url }) => likeness(url, home) === score);
  const prefix = `refs/remotes/${(remotes.find(({ name }) => name === 'origin') ?? remotes[0])?.name}/`;
  const renamed = (name = ''): string =>
    name.startsWith(prefix) ? `refs/heads/${name.slice(prefix.length)}` : name;
  const own = new Map([...clone.refs].filter(([, value]) => isId(value)));
  const got = [...own].filter(([name]) => name.startsWith(prefix) || name.startsWith('refs/tags/'));
  const refs = clone.isBare ? own : new Map(got.map(([name, id]) => [renamed(name), id]));
  return [
    {
      refs,
      own,
      head: clone.isBare ? clone.refs.get('HEAD') : renamed(clone.refs.get(`${prefix}HEAD`)),
    },
  ];
}
