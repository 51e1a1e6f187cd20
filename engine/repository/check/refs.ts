/** Which stored refs git can look up, what is wrong with the others, and which have been lost. */
import { join } from 'node:path';
import type { Fault, Notes } from '../faults.ts';
import { isId, isNullId } from '../formats/bytes.ts';
import type { Flaw } from '../formats/flaw.ts';
import {
  findRef,
  isPerWorktree,
  isRefName,
  isTopLevelRef,
  lazyList,
  type List,
  mayBeInside,
  type Root,
  type StoredRef,
} from '../formats/ref.ts';
import type { RepositoryFormat } from '../snapshot/format.ts';
import { readLooseRef } from '../snapshot/refs.ts';
import type { Worktree } from '../snapshot/worktrees.ts';

/** git follows at most this many symbolic refs from a name, and as many replacements from an object. */
const MOST_HOPS = 4;

/** Whether a ref protects objects from `git gc`. ORIG_HEAD and its kin do not, nor does a shared ref in a linked worktree. */
const keepsAlive = (name: string, prefix: string): boolean =>
  name === 'HEAD' || (name.startsWith('refs/') && (prefix === '' || isPerWorktree(name)));

/** Orders branches, then tags, then the rest. A fault names the first ref that needs its object, and a branch is clearest. */
export function rankOf(name: string): 0 | 1 | 2 {
  if (name.startsWith('refs/heads/')) return 0;
  return name.startsWith('refs/tags/') ? 1 : 2;
}

export class RefCheck {
  /** How many refs have been found that keep objects alive. */
  count = 0;
  readonly #worktrees: Map<string, Worktree>;
  readonly #format: RepositoryFormat;
  readonly #notes: Notes;
  /** The branches that some worktree's HEAD names, and that do not exist. */
  readonly #unborn = new Set<string>();
  /** The replace refs, by the object that each replaces. */
  readonly #replacing = new Map<string, StoredRef>();

  constructor(worktrees: readonly Worktree[], format: RepositoryFormat, notes: Notes) {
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
    // The target of a symbolic ref may be any file in the git folder, so one outside refs/ is read now.
    const file = join(worktree.refsFolder, rest);
    return this.#notes.reading(file, () => readLooseRef(file, rest, this.#format.objects));
  }

  #flawOfSymbolic({ name, target }: StoredRef, from: string): Flaw | undefined {
    // HEAD may name any ref that exists. Only a branch, or Gerrit's `refs/meta/config`, may be unborn.
    const isKnown = (ref = ''): boolean =>
      /^refs\/(heads|meta)\//.test(ref) || (ref.startsWith('refs/') && !!this.#find(ref, from));
    if (name === 'HEAD' && !isKnown(target)) return ['no-branch'];
    for (let hops = 1; target !== undefined; hops++) {
      if (!isRefName(target) || !(target.includes('/') || isTopLevelRef(target)))
        return ['no-target'];
      if (hops > MOST_HOPS) return ['hops', MOST_HOPS];
      const found = this.#find(target, from);
      if (!found && name.startsWith('refs/')) return ['lost-target', target];
      if (!found && name === 'HEAD') this.#unborn.add(target);
      target = found?.target;
    }
    return undefined;
  }

  #flawOf(ref: StoredRef, from: string): Flaw | undefined {
    const { name, id, source, target } = ref;
    // The names in packed-refs were already checked by its parser.
    if (source !== 'packed-refs' && !(isRefName(name) && /^(refs\/|[A-Z_-]+$)/.test(name)))
      return ['ref-name'];
    if (id !== undefined) return isNullId(id) ? ['null-id'] : undefined;
    return target === undefined ? ['no-id'] : this.#flawOfSymbolic(ref, from);
  }

  #blame({ name, file, source }: StoredRef, prefix: string, flaw: Flaw): void {
    this.#notes.faults.push({ type: 'ref', file, ref: prefix + name, source, flaw });
  }

  /** The refs of one worktree that keep objects alive, by rank. What is wrong with any is noted. */
  rootsOf({ prefix, refs }: Worktree): List<Root> {
    const ranks = [0, 1, 2].map(() => ({ positions: Array<number>(), lastId: '' }));
    // The earlier names that this or a later one may be inside.
    const starts: string[] = [];
    for (let at = 0; at < refs.length; at++) {
      const ref = refs.at(at)!;
      const { name, id } = ref;
      while (starts.length > 0 && !mayBeInside(name, starts.at(-1)!)) starts.pop();
      const folder = starts.find((start) => name[start.length] === '/');
      starts.push(name);
      const flaw = this.#flawOf(ref, prefix) ?? (folder && (['inside-ref', folder] as const));
      if (flaw) this.#blame(ref, prefix, flaw);
      const isReplacement = prefix === '' && name.startsWith('refs/replace/');
      if (isReplacement) this.#addReplacement(ref);
      if (flaw || id === undefined || !keepsAlive(name, prefix)) continue;
      // A ref with the same id as the one before it needs the same objects, so it is no root of its own.
      const rank = ranks[rankOf(name)]!;
      if (id !== rank.lastId || ref.peeled) rank.positions.push(at);
      rank.lastId = id;
      // The refs that only repeat this one are as sound as it is, unless an earlier name may enclose them.
      const skipped = isReplacement || starts.length > 1 ? 0 : (refs.repeats?.get(at) ?? 0);
      this.count += 1 + skipped;
      at += skipped;
    }
    const order = Array<number>().concat(...ranks.map(({ positions }) => positions));
    return lazyList(order.length, (at) => {
      const { name, source, file, id = '', peeled } = refs.at(order[at]!)!;
      return { name: prefix + name, source, file, id, peeled };
    });
  }

  #addReplacement(ref: StoredRef): void {
    const id = ref.name.slice(ref.name.lastIndexOf('/') + 1).toLowerCase();
    if (this.#replacing.has(id)) this.#blame(ref, '', ['replaced-twice']);
    else if (isId(id, this.#format.objects)) this.#replacing.set(id, ref);
  }

  /** Notes each replace ref that starts a cycle or too long a chain, either of which is fatal to git. */
  checkReplacements(): void {
    for (const first of this.#replacing.values()) {
      let ref: StoredRef | undefined = first;
      for (let hops = 0; ref && hops < MOST_HOPS; hops++) ref = this.#replacing.get(ref.id ?? '');
      if (ref) this.#blame(first, '', ['replacements', MOST_HOPS]);
    }
  }

  /**
   * Notes each ref that is gone, or is back at an earlier entry of its reflog. git itself never leaves either
   * state. Returns the refs at an id that their reflog lacks, for which only a walk can tell whether they are
   * behind.
   */
  checkReflogs({ prefix, reflogs }: Worktree, holder: string): Fault<'stray-reflog'>[] {
    const moved: Fault<'stray-reflog'>[] = [];
    for (const reflog of reflogs) {
      const { name, last, file } = reflog;
      const id = last && !isNullId(last.to) ? last.to : undefined;
      const isDeleted = last && !id && !isNullId(last.from);
      if (name === 'HEAD' || !keepsAlive(name, prefix) || isDeleted) continue;
      const ref = this.#find(name, prefix);
      const fault = { type: 'stray-reflog', file, ref: prefix + name, id, now: ref?.id } as const;
      if (!ref && this.#unborn.has(name))
        this.#notes.faults.push({ type: 'lost-branch', file, ref: name, id, holder });
      else if (!ref) this.#notes.faults.push(fault);
      else if (id && ref.id && ref.id !== id && !isNullId(ref.id))
        (reflog.has(ref.id) ? this.#notes.faults : moved).push(fault);
    }
    return moved;
  }
}
