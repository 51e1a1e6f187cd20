/** The hidden `stand-in` command, which only the launcher runs. */
import { dirname } from 'node:path';
import { keepAlive, PROTOCOL } from '../engine/stand-in/launcher.ts';
import { standIn } from '../engine/stand-in/stand-in.ts';

/**
 * Takes the protocol, the task, the launcher's folder and the real git. For the task "index-pack",
 * the position of that word among git's arguments follows, and then those.
 */
export async function run(words: string[]): Promise<void> {
  const [protocol = '', task, folder = '', git = '', position, ...args] = words;
  if (protocol === PROTOCOL && task === 'index-pack') {
    const globals = args.slice(0, Number(position));
    const flags = args.slice(Number(position) + 1);
    keepAlive();
    return standIn({ git, globals, words: flags, env: process.env });
  }
  // Any other task or protocol renews the launcher's folder, and the launcher meanwhile gives its pack to git.
  // The script in a folder from version 0.1 passes FOLDER/.real/git as its first argument.
  const { renew } = await import('../engine/stand-in/folder.ts');
  if (protocol.startsWith('/')) renew(dirname(dirname(protocol)), protocol);
  else renew(folder, git);
}
