import type { Command } from 'commander';
import { folderFor } from '../../engine/stand-in/folder.ts';
import { findGit } from '../../engine/stand-in/installed-git.ts';
import { standInStatus } from '../../engine/stand-in/status.ts';
import { pathToBytes } from '../../engine/paths.ts';
import { EXIT, raiseExitCode } from '../exit-code.ts';
import { printable, printJson } from '../output.ts';

async function printStatus(json: boolean): Promise<void> {
  const status = await standInStatus();
  if (!status.active) raiseExitCode(EXIT.failure);
  if (json) return printJson(status);
  const verdict = status.active ? 'goes through sha1scope' : 'does not go through sha1scope';
  const line = `git ${status.version} (${status.git}) ${verdict}`;
  process.stdout.write(`${printable(status.reason ? `${line}: ${status.reason}` : line)}\n`);
}

function printFolder(json: boolean): void {
  // On failure this prints /dev/null, because an empty entry in the PATH would mean the working folder.
  let folder: string | undefined;
  try {
    folder = folderFor(findGit(), 'shim');
  } finally {
    if (json) printJson({ folder: folder ?? null });
    else process.stdout.write(pathToBytes(`${folder ?? '/dev/null'}\n`));
  }
}

export const EXAMPLES = ['export PATH="$(sha1scope shim):$PATH"', 'sha1scope shim --status'];

export function define(command: Command): void {
  command
    .summary('make a folder for the PATH that speeds up plain git')
    .description(
      'Make or renew a folder for the PATH, and print it. Its git runs the next git on the PATH, ' +
        'with sha1scope as the index-pack of each command that can receive a pack. ' +
        '"sha1scope help git" lists the variables.',
    )
    .option('--status', 'try a small pack, and exit 0 only if this git goes through sha1scope')
    .option('--json', 'print one JSON document')
    .action(({ status, json = false }: { status?: boolean; json?: boolean }) =>
      status ? printStatus(json) : printFolder(json),
    );
}
