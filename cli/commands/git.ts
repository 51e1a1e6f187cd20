import { once } from 'node:events';
import { constants } from 'node:os';
import type { Command } from 'commander';
import { launchGit } from '../../engine/stand-in/launch.ts';
import { printError } from '../output.ts';

const PASSED_ON = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'] as const;

/** Runs git, and ends with its exit code or signal. Every argument is git's, so none passes through Commander. */
export async function run(args: string[]): Promise<void> {
  const git = launchGit(args, printError);
  for (const name of PASSED_ON)
    if (name in constants.signals) process.on(name, () => git.kill(name));
  await once(git, 'exit');
  const { exitCode, signalCode } = git;
  process.exitCode = exitCode ?? 128 + constants.signals[signalCode!];
  if (!signalCode) return;
  // Node ignores SIGPIPE. Adding a listener and removing it restores the default action, which ends the process.
  if (signalCode === 'SIGPIPE') process.on(signalCode, () => {});
  process.removeAllListeners(signalCode).kill(process.pid, signalCode);
}

const ENVIRONMENT = `
Environment:
  GIT_EXEC_PATH              set to what "sha1scope git --exec-path" prints, makes a server's git use us
  SHA1SCOPE_GIT_MIN_OBJECTS  take just the packs with this many objects, whatever their work; 0 takes all
  SHA1SCOPE_GIT_LOG          the full path of a file that gets a line of JSON for each pack: "by" whom it
                             was indexed and, where known, "objects", "reason", "status" and "seconds"`;

export const EXAMPLES = [
  'sha1scope git clone https://example.com/large.git',
  'sha1scope git --exec-path',
];

/** Defines the command only for "sha1scope help git" and the list of commands. main.ts calls `run` directly. */
export function define(command: Command): void {
  command
    .summary('run git, with faster clones, fetches and pushes')
    .description(
      'Run the installed git with sha1scope as its index-pack. Every argument is for git, even ' +
        '--help and --version, and so are the streams, signals and exit code. A pack that is not ' +
        'plainly sound is left to git. Where sha1scope cannot stand in, as on Windows, plain git runs.',
    )
    .helpOption(false)
    .configureHelp({ visibleOptions: () => [] })
    .argument('[arguments...]', "git's arguments")
    .addHelpText('after', ENVIRONMENT)
    .action(run);
}
