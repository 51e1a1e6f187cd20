/** What the script in our folder runs in place of `git index-pack`. No user types it. */
import { writeSync } from 'node:fs';
import { DESCRIPTORS, SAYS } from '../engine/stand-in/script.ts';
import { standIn } from '../engine/stand-in/stand-in.ts';
import { interruptible } from './interrupt.ts';

/** Takes the real git, the position of "index-pack" among git's arguments, and those. */
export async function run([git = '', position, ...args]: string[]): Promise<void> {
  const tellScript = (words: string): void => void writeSync(1, `${words}\n`);
  const [globals, words] = [args.slice(0, Number(position)), args.slice(Number(position) + 1)];
  const { status } = await interruptible((signal) =>
    standIn(
      { git, globals, words, env: process.env, ...DESCRIPTORS, signal, isLast: true },
      {},
      () => tellScript(SAYS.reading),
    ).catch((error: unknown) => {
      if (signal.aborted) return { status: 128 };
      throw error;
    }),
  );
  tellScript(status === undefined ? SAYS.declined : `${SAYS.status} ${status}`);
  // Git waits for this process, and freeing the reader's tables would take a while.
  process.exit();
}
