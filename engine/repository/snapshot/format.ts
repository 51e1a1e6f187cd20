/** How a repository is to be read, by its config and by what its own files show. */
import { basename, dirname, join } from 'node:path';
import type { ObjectFormat } from '../../../native/git.ts';
import { orElse } from '../../errors.ts';
import { existsSync } from '../../file-system.ts';
import { Notes } from '../faults.ts';
import { trailerOf } from '../formats/bytes.ts';
import type { ConfigEntry } from '../formats/config.ts';
import { findRef } from '../formats/ref.ts';
import { isTrue, parseExtensions, type RepositoryFormat } from '../formats/settings.ts';
import { readConfig, withIncludes } from './config.ts';
import { firstBytes, namesIn, pathIn, realFolder, relativeTo, withFile } from './files.ts';
import { readLooseRef, readStack } from './refs.ts';

export type { RepositoryFormat };

/** Whether the names of a few of a store's files all show SHA-256 ids. */
function holdsSha256(store: string): boolean {
  const first = namesIn(store).find((name) => /^[\da-f]{2}$/.test(name));
  const loose = first ? namesIn(join(store, first)).map((rest) => first + rest) : [];
  const packs = namesIn(join(store, 'pack')).flatMap(
    (name) => /^pack-([\da-f]{40}|[\da-f]{64})\.pack$/.exec(name)?.[1] ?? [],
  );
  const ids = [...loose.filter((id) => /^([\da-f]{40}|[\da-f]{64})$/.test(id)), ...packs];
  // A pack may have any name, but git names it after the checksum at its end.
  const endsInName = (id: string): boolean =>
    withFile(join(store, 'pack', `pack-${id}.pack`), (file) => trailerOf(file, 'sha256')) === id;
  if (ids.some((id) => id.length !== 64)) return false;
  return ids.length > packs.length || packs.some(endsInName);
}

/** Infers the format from the repository's files, for when the config is lost or wrong. */
export function guessFormat(gitDir: string): { objects: ObjectFormat; reftable: boolean } {
  const hasReftables = (): boolean =>
    existsSync(join(gitDir, 'reftable', 'tables.list')) &&
    firstBytes(join(gitDir, 'HEAD')).startsWith('ref: refs/heads/.invalid');
  const objects = orElse(false, () => holdsSha256(join(gitDir, 'objects'))) ? 'sha256' : 'sha1';
  return { objects, reftable: orElse(false, hasReftables) };
}

const isPromisor = ({ name, value }: ConfigEntry): boolean =>
  /^remote\..*\.partialclonefilter$/s.test(name) ||
  (/^remote\..*\.promisor$/s.test(name) && isTrue(value));

/** The format that the config states. Throws if git refuses the repository. `workTree` is the working tree that led to it. */
function statedFormat(gitDir: string, config: ConfigEntry[], workTree?: string): RepositoryFormat {
  const stated = parseExtensions(config);
  const { objects, reftable, worktreeConfig } = stated;
  const refsFolder = stated.refsFolder ? relativeTo(gitDir, stated.refsFolder) : gitDir;
  const last = (key: string): ConfigEntry | undefined =>
    config.findLast(({ name }) => name === key);

  /** A config file as the worktree with that git folder reads it. The main one's folder is ''. */
  function whole(worktree: string, file: string, entries = readConfig(file) ?? []): ConfigEntry[] {
    const folder = join(gitDir, worktree);
    const branch = (): string | undefined => {
      const head = reftable
        ? findRef(readStack(join(refsFolder, worktree), objects, new Notes()).refs, 'HEAD')
        : readLooseRef(join(refsFolder, worktree, 'HEAD'), 'HEAD', objects);
      return /^refs\/heads\/(.+)/s.exec(head?.target ?? '')?.[1];
    };
    const checkout = (): string | undefined => {
      if (worktree !== '') return realFolder(dirname(pathIn(folder, 'gitdir') ?? folder));
      const bare = last('core.bare');
      const named = last('core.worktree')?.value;
      if (bare && isTrue(bare.value)) return undefined;
      if (named) return realFolder(relativeTo(gitDir, named));
      return basename(gitDir) === '.git' ? dirname(gitDir) : workTree;
    };
    return withIncludes(file, entries, { gitDir: folder, branch, workTree: checkout });
  }

  const asks = worktreeConfig || config.some(({ name }) => name.startsWith('include'));
  const names = asks ? namesIn(join(gitDir, 'worktrees')) : [];
  const settings = ['', ...names.map((name) => join('worktrees', name))].flatMap((worktree) => [
    ...whole(worktree, join(gitDir, 'config'), config),
    ...(worktreeConfig ? whole(worktree, join(gitDir, worktree, 'config.worktree')) : []),
  ]);
  return { ...stated, refsFolder, partial: stated.partial || settings.some(isPromisor) };
}

/** Reads a repository's format. If git would not open the repository, it notes why and returns undefined. */
export function readFormat(
  gitDir: string,
  notes: Notes,
  workTree?: string,
): RepositoryFormat | undefined {
  const file = join(gitDir, 'config');
  return notes.parsing({ type: 'config', file }, () => {
    const config = readConfig(file);
    const stated = statedFormat(gitDir, config ?? [], workTree);
    const seen = guessFormat(gitDir);
    const sha256 = seen.objects === 'sha256' && stated.objects === 'sha1';
    const reftable = seen.reftable && !stated.reftable;
    if (!sha256 && !reftable) return stated;
    notes.faults.push({ type: 'unstated-format', file, exists: !!config, sha256, reftable });
    return { ...stated, ...(sha256 && { objects: seen.objects }), ...(reftable && { reftable }) };
  });
}
