/** What a repository's config says about how to read it. */
import { join } from 'node:path';
import type { ObjectFormat } from '../../../native/git.ts';
import { check } from '../bytes.ts';
import { namesIn, relativeTo } from '../files.ts';
import { Notes } from '../notes.ts';
import type { Problem } from '../problem.ts';
import { readLooseRef } from '../refs/loose.ts';
import { findRef } from '../refs/ref.ts';
import { readStack } from '../refs/stack.ts';
import { guessFormat } from './guess.ts';
import { BrokenConfig, readConfig, withIncludes } from './includes.ts';
import type { ConfigEntry } from './syntax.ts';
import { isTrue } from './values.ts';

export interface RepositoryFormat {
  readonly objects: ObjectFormat;
  readonly reftable: boolean;
  /** The git folder, unless `extensions.refStorage` names another. */
  readonly refsFolder: string;
  /** It has a remote from which objects may be fetched when they are needed. */
  readonly partial: boolean;
}

/** See gitrepository-layout(5), "Git repository format versions". */
const EXTENSIONS_OF_VERSION_0 = ['noop', 'preciousobjects', 'partialclone', 'worktreeconfig'];
const EXTENSIONS_OF_VERSION_1 = [
  'noop-v1',
  'objectformat',
  'compatobjectformat',
  'refstorage',
  'relativeworktrees',
  'submodulepathconfig',
];

type Extensions = Map<string, string | undefined>;

/** git looks for these in `config` itself, and not in what that includes. */
function extensionsOf(config: readonly ConfigEntry[]): Extensions {
  const last = new Map(config.map(({ name, value }) => [name, value]));
  const stated = last.get('core.repositoryformatversion');
  const version = Number(stated ?? 0);
  check(version === 0 || version === 1, `its format has the unknown version ${stated}`);

  const extensions = new Map(
    [...last]
      .filter(([name]) => name.startsWith('extensions.'))
      .map(([name, value]) => [name.slice('extensions.'.length), value]),
  );
  // Without a version, git heeds no extension.
  if (stated === undefined) return new Map();
  for (const name of extensions.keys()) {
    const needsVersion1 = EXTENSIONS_OF_VERSION_1.includes(name);
    check(version === 1 || !needsVersion1, `extensions.${name} needs format version 1`);
    check(
      version === 0 || needsVersion1 || EXTENSIONS_OF_VERSION_0.includes(name),
      `it has the unknown extension ${name}`,
    );
  }
  return extensions;
}

type Storage = Omit<RepositoryFormat, 'partial'>;

function storageOf(gitDir: string, extensions: Extensions): Storage {
  const stated = (name: string, usual: string): string =>
    extensions.has(name) ? (extensions.get(name) ?? '') : usual;
  const objects = stated('objectformat', 'sha1');
  check(
    objects === 'sha1' || objects === 'sha256',
    `it has the unknown object format ${JSON.stringify(objects)}`,
  );
  const refs = stated('refstorage', 'files');
  const [, kind, place] = /^(files|reftable)(?::\/\/(.+))?$/s.exec(refs) ?? [];
  check(kind, `it has the unknown ref storage ${JSON.stringify(refs)}`);
  const refsFolder = place === undefined ? gitDir : relativeTo(gitDir, place);
  return { objects, reftable: kind === 'reftable', refsFolder };
}

function branchIn(folder: string, { objects, reftable }: Storage): string | undefined {
  const head = reftable
    ? findRef(readStack(folder, objects, new Notes()).refs, 'HEAD')
    : readLooseRef(join(folder, 'HEAD'), 'HEAD', objects);
  return /^refs\/heads\/(.+)/s.exec(head?.target ?? '')?.[1];
}

function hasPromisor(config: readonly ConfigEntry[]): boolean {
  return config.some(
    ({ name, value }) =>
      /^remote\..*\.partialclonefilter$/s.test(name) ||
      (/^remote\..*\.promisor$/s.test(name) && isTrue(value)),
  );
}

/** Throws for a repository that git refuses to open. */
function statedFormat(gitDir: string, config: readonly ConfigEntry[]): RepositoryFormat {
  const extensions = extensionsOf(config);
  const storage = storageOf(gitDir, extensions);
  const whole = (
    worktree: string,
    name: string,
    entries?: readonly ConfigEntry[],
  ): ConfigEntry[] => {
    const [folder, file] = [join(gitDir, worktree), join(gitDir, worktree, name)];
    const branch = (): string | undefined => branchIn(join(storage.refsFolder, worktree), storage);
    return withIncludes(file, entries ?? readConfig(file) ?? [], { gitDir: folder, branch });
  };
  const configs = [whole('', 'config', config)];
  if (extensions.has('worktreeconfig') && isTrue(extensions.get('worktreeconfig'))) {
    const linked = namesIn(join(gitDir, 'worktrees')).map((name) => join('worktrees', name));
    for (const worktree of ['', ...linked]) configs.push(whole(worktree, 'config.worktree'));
  }
  return { ...storage, partial: extensions.has('partialclone') || configs.some(hasPromisor) };
}

/** The format is undefined for a repository that git does not open. Never fails. */
export function readFormat(gitDir: string): { format?: RepositoryFormat; problems: Problem[] } {
  const file = join(gitDir, 'config');
  const notes = new Notes();
  try {
    const config = readConfig(file);
    const stated = statedFormat(gitDir, config ?? []);
    const seen = guessFormat(gitDir);
    const unsaid = [
      ...(seen.objects === 'sha256' && stated.objects === 'sha1' ? ['objectFormat = sha256'] : []),
      ...(seen.reftable && !stated.reftable ? ['refStorage = reftable'] : []),
    ];
    if (unsaid.length === 0) return { format: stated, problems: [] };
    const lines = unsaid.map((line) => `"${line}"`).join(' and ');
    notes.damage({
      message: `the config ${config ? `does not say ${lines}` : 'is missing'}, and so git misreads the repository`,
      file,
      cause: 'config',
      remedy: `put "repositoryFormatVersion = 1" under [core] in it, and ${lines} under [extensions]`,
    });
    const objects = seen.objects === 'sha256' ? seen.objects : stated.objects;
    const format = { ...stated, objects, reftable: seen.reftable || stated.reftable };
    return { format, problems: notes.problems };
  } catch (error) {
    const message = 'git does not open this repository';
    const broken = error instanceof BrokenConfig ? error.file : file;
    notes.failure({ message, file: broken, cause: 'config' }, error);
    // The objects and the refs may well be sound.
    return { problems: notes.problems.map((problem) => ({ ...problem, kind: 'unchecked' })) };
  }
}
