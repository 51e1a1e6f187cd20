import { basename, join } from 'node:path';
import type { Need, ObjectFormat } from '../../../native/git.ts';
import { namesIn, orElse, readText } from '../files.ts';
import type { Holder } from '../inventory.ts';
import type { Stage, Step } from './script.ts';
import { slashed, word } from '../../shell-words.ts';

export interface Repair {
  readonly steps: Step[];
  /** The damage in words, and what is said if none of that explains the problems. */
  readonly causes: Set<string>;
  readonly consequences: Set<string>;
}

const command = (words: readonly string[]): string => {
  const quoted = words.map((each) => word(slashed(each)));
  return quoted.join(quoted.length > 12 ? ' \\\n  ' : ' ');
};

/** A git folder and its store, to which steps are added. */
export class Place {
  readonly repair: Repair;
  readonly home: string;
  readonly store: string;
  readonly format: ObjectFormat;
  readonly #use: string;

  constructor(
    repair: Repair,
    home: string,
    store = join(home, 'objects'),
    format: ObjectFormat = 'sha1',
  ) {
    this.repair = repair;
    this.home = home;
    this.store = store;
    this.format = format;
    this.#use = command(['use', home, store, format]);
  }

  /** A step is a call of one of the script's functions. */
  add(stage: Stage, name: string, ...args: readonly (string | readonly string[])[]): void {
    this.repair.steps.push({ stage, place: this.#use, command: command([name, ...args.flat()]) });
  }

  /** Adds to the diagnosis. */
  blame(file: string, what: string): void {
    this.repair.causes.add(`${file} ${what}`);
  }

  /** The steps that end the repair of every repository. */
  finish({ workTree }: Holder, needs: readonly Need[]): void {
    const missing = needs.filter(({ reason, lostCopy }) => reason === 'missing' && !lostCopy);
    this.add(
      'fill',
      'fill',
      missing.map(({ oid }) => oid),
    );
    const linked = join(this.home, 'worktrees');
    const dotGits = orElse([], () =>
      namesIn(linked).map((name) => readText(join(linked, name, 'gitdir'))),
    );
    const main = basename(this.home) === '.git' ? join(this.home, '..') : workTree;
    for (const folder of [main, ...dotGits.map((text) => text && join(text.trimEnd(), '..'))]) {
      if (folder) this.add('fill', 'from_work_tree', folder);
    }
    this.add('settle', 'settle');
    this.add('verify', 'check');
  }
}
