#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { describeError } from '../engine/errors.ts';
import { outlivesHangUp } from '../engine/hang-up.ts';
import { commandArguments } from '../engine/paths.ts';
import { manifest } from '../native/package-root.ts';
import { EXIT, raiseExitCode } from './exit-code.ts';
import { printError } from './output.ts';
import { guardStandardStreams } from './standard-streams.ts';

type Definition = { define: (command: Command) => void; EXAMPLES: string[] };

/** Only the command that runs is loaded, which keeps start-up short. */
const COMMANDS: Record<string, () => Promise<Definition>> = {
  kernels: () => import('./commands/kernels.ts'),
  plan: () => import('./commands/plan.ts'),
  tune: () => import('./commands/tune.ts'),
  bench: () => import('./commands/bench.ts'),
  compare: () => import('./commands/compare.ts'),
  hash: () => import('./commands/hash.ts'),
  inspect: () => import('./commands/inspect.ts'),
  verify: () => import('./commands/verify.ts'),
  repair: () => import('./commands/repair.ts'),
  'index-pack': () => import('./commands/index-pack.ts'),
  git: () => import('./commands/git.ts'),
  shim: () => import('./commands/shim.ts'),
  export: () => import('./commands/export.ts'),
  witnesses: () => import('./commands/witnesses.ts'),
  lesson: () => import('./commands/lesson.ts'),
  serve: () => import('./commands/serve.ts'),
};

async function main(): Promise<void> {
  // `stand-in` and `git` bypass Commander and the stream guards, because their arguments and streams are git's.
  const [first, ...rest] = commandArguments();
  if (first === 'stand-in') return (await import('./stand-in.ts')).run(rest);
  if (outlivesHangUp()) process.on('SIGHUP', () => {});
  if (first === 'git') return (await import('./commands/git.ts')).run(rest);

  guardStandardStreams();
  const { version, description } = manifest();
  const wanted = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
  const help = ['sha1scope', ...wanted.map(([name]) => name), '--help'].join(' ');
  const program = new Command('sha1scope')
    .description(description)
    .version(version)
    .enablePositionalOptions()
    // Commander must throw and not exit, or the process would end before a failed write of the help is reported.
    .exitOverride()
    .configureOutput({
      outputError: (text) => printError(`${text.replace(/^error: /, '').trim()}; see "${help}"`),
    });
  for (const [name, load] of wanted.length > 0 ? wanted : Object.entries(COMMANDS)) {
    const { define, EXAMPLES } = await load();
    const command = program.command(name).version(version, '--version');
    define(command);
    const heading = EXAMPLES.length > 1 ? '\nExamples:' : '\nExample:';
    command.addHelpText('after', [heading, ...EXAMPLES].join('\n  '));
  }
  await program.parseAsync(commandArguments(), { from: 'user' });
}

function fail(error: unknown): void {
  const printed = error instanceof CommanderError;
  if (!printed) printError(describeError(error));
  if (!printed || error.exitCode !== 0) raiseExitCode(EXIT.failure);
}

main().catch(fail);
