/** Which stored refs git can look up, and what is wrong with the others. */
import { join } from 'node:path';
import { isNullId } from '../bytes.ts';
import type { RepositoryFormat } from '../config/format.ts';
import type { Notes } from '../notes.ts';
import { readLooseRef } from './loose.ts';
import {
  findRef,
  isPerWorktree,
  isRefName,
  isTopLevelRef,
  REMEDIES,
  type Root,
  type StoredRef,
} from './ref.ts';
import type { Worktree } from './worktrees.ts';

/** git reads five refs for one name, and the last must hold the id. */
const MOST_HOPS = 4;

export interface WorktreeRefs extends Worktree {
  readonly refs: readonly StoredRef[];
}

export class RefLookup {
  readonly #worktrees: Map<string, WorktreeRefs>;
  readonly #format: RepositoryFormat;
  readonly #notes: Notes;

  constructor(worktrees: readonly WorktreeRefs[], format: RepositoryFormat, notes: Notes) {
    this.#worktrees = new Map(worktrees.map((worktree) => [worktree.prefix, worktree]));
    this.#format = format;
    this.#notes = notes;
  }

  /** What `name` means to git in the worktree with that prefix. */
  #find(name: string, from: string): StoredRef | undefined {
    const [, named, rest = name] = /^(main-worktree\/|worktrees\/[^/]+\/)(.+)/s.exec(name) ?? [];
    const own = named === 'main-worktree/' ? '' : (named ?? from);
    const worktree = this.#worktrees.get(isPerWorktree(rest) ? own : '');
    if (!worktree) return undefined;
    const found = findRef(worktree.refs, rest);
    if (found || this.#format.reftable || rest.startsWith('refs/')) return found;
    // git takes any file of its folder for the target.
    const file = join(worktree.refsFolder, rest);
    return this.#notes.reading(file, () => readLooseRef(file, rest, this.#format.objects));
  }

  #faultOfSymbolic({ name, target }: StoredRef, from: string): string | undefined {
    if (name === 'HEAD' && !target?.startsWith('refs/heads/')) {
      return 'the ref holds no name of a branch';
    }
    for (let hops = 1; target !== undefined; hops++) {
      if (!isRefName(target) || !(target.includes('/') || isTopLevelRef(target))) {
        return 'the ref holds no name of a ref';
      }
      if (hops > MOST_HOPS) {
        return `the ref starts a cycle of symbolic refs, or a chain of more than the ${MOST_HOPS} that git follows`;
      }
      const found = this.#find(target, from);
      // The branch of a new repository is not born yet.
      if (!found && name.startsWith('refs/')) {
        return `the ref points to ${target}, which does not exist`;
      }
      target = found?.target;
    }
    return undefined;
  }

  #faultOf(ref: StoredRef, from: string): string | undefined {
    const { name, id, cause } = ref;
    // The parser of packed-refs has seen to its names.
    const isAllowed =
      cause === 'packed-refs' || (isRefName(name) && /^(refs\/|[A-Z_-]+$)/.test(name));
    if (!isAllowed) return 'the ref has a name that git does not allow';
    if (id !== undefined) return isNullId(id) ? 'the ref holds the null id' : undefined;
    return ref.target === undefined
      ? 'the ref holds no object id'
      : this.#faultOfSymbolic(ref, from);
  }

  /** The refs of one worktree that keep objects alive. What is wrong with any is noted. */
  rootsOf({ prefix, refs }: WorktreeRefs): Root[] {
    const roots: Root[] = [];
    // The earlier names that this one starts with. Sorted names keep those together.
    const starts: string[] = [];
    for (const ref of refs) {
      const { name, id, file, peeled } = ref;
      while (starts.length > 0 && !name.startsWith(starts.at(-1)!)) starts.pop();
      const folder = starts.find((start) => name[start.length] === '/');
      starts.push(name);
      const message =
        this.#faultOf(ref, prefix) ??
        (folder && `the ref is inside another, ${folder}, and no clone can hold both`);
      if (message) {
        const cause = name === 'HEAD' && ref.cause === 'ref' ? 'head' : ref.cause;
        this.#notes.damage({ message, file, ref: prefix + name, cause, remedy: REMEDIES[cause] });
      } else if (id !== undefined && keepsAlive(name, prefix)) {
        const type = name === 'HEAD' || name.startsWith('refs/heads/') ? 'commit' : undefined;
        roots.push({ source: 'ref', name: prefix + name, id, file, type, peeled });
      }
    }
    return roots;
  }
}

/** `git gc` heeds no ORIG_HEAD or the like, and git looks for no shared ref in a linked worktree. */
const keepsAlive = (name: string, prefix: string): boolean =>
  name === 'HEAD' || (name.startsWith('refs/') && (prefix === '' || isPerWorktree(name)));
