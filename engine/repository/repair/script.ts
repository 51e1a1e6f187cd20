/** Puts the steps of one repair, or of many, into one script. */
import { BASICS, OPENING } from './basics.sh.ts';
import { OBJECTS } from './objects.sh.ts';
import { REFS } from './refs.sh.ts';
import { word } from '../../shell-words.ts';

/** In the order in which they are done, each for all repositories. */
const STAGES = {
  open: 'Let git open the repository.',
  objects: 'Replace damaged packs and loose objects.',
  pools: 'A shared store gets back what its own refs need.',
  refs: 'Put the refs right.',
  fill: 'Bring in what is still missing.',
  settle: 'Keep what has lost its ref, and say what is lost.',
  remake: 'Make again what git derives from the objects.',
  verify: 'Check the result.',
};

export type Stage = keyof typeof STAGES;

export interface Step {
  readonly stage: Stage;
  /** The `use` line of the repository or store that it is about. */
  readonly place: string;
  readonly command: string;
}

/** The functions that `text` calls, and those that they call. A blank line ends each. */
function functionsFor(text: string): string[] {
  const all = [BASICS, OBJECTS, REFS].flatMap((file) => file.trim().split('\n\n'));
  const used = new Set([text]);
  for (const caller of used) {
    const words = new Set(caller.replaceAll(/^ *#.*/gm, '').match(/\w+/g));
    for (const each of all) if (words.has(/^(\w+)\(\)/m.exec(each)?.[1] ?? '')) used.add(each);
  }
  return all.filter((each) => used.has(each));
}

export function scriptOf(steps: readonly Step[]): string {
  const lines = [];
  let current = '';
  for (const [stage, purpose] of Object.entries(STAGES)) {
    const own = steps.filter((step) => step.stage === stage);
    if (own.length > 0) lines.push(`\n# ${purpose}`);
    // Forks that share a damaged pool all ask for its repair.
    for (const { place, command } of new Map(
      own.map((step) => [step.place + step.command, step]),
    ).values()) {
      if (place !== current) lines.push((current = place));
      lines.push(command);
    }
  }
  const attic = `damaged-${new Date().toISOString().replaceAll(/[-:]|Z$/g, '')}`;
  const body = `attic=${word(attic)} status=0\n${lines.join('\n')}\nexit $status\n`;
  return [OPENING.trimEnd(), ...functionsFor(body), body].join('\n\n');
}
