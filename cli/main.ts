#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { describeError, errorCode } from '../engine/errors.ts';
import { packageFile } from '../native/package-root.ts';
import { EXIT, raiseExitCode } from './exit-code.ts';
import { printError } from './output.ts';

/** Only the command that runs is loaded, which keeps start-up short. */
const COMMANDS: Record<string, () => Promise<{ define(command: Command): void }>> = {
  kernels: () => import('./commands/kernels.ts'),
  plan: () => import('./commands/plan.ts'),
  tune: () => import('./commands/tune.ts'),
  bench: () => import('./commands/bench.ts'),
  compare: () => import('./commands/compare.ts'),
  hash: () => import('./commands/hash.ts'),
  inspect: () => import('./commands/inspect.ts'),
  verify: () => import('./commands/verify.ts'),
  'index-pack': () => import('./commands/index-pack.ts'),
  export: () => import('./commands/export.ts'),
  serve: () => import('./commands/serve.ts'),
};

async function main(): Promise<void> {
  const manifest = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as {
    version: string;
    description: string;
  };
  const wanted = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
  const help = ['sha1scope', ...wanted.map(([name]) => name), '--help'].join(' ');
  const program = new Command('sha1scope')
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .configureOutput({
      outputError: (text) => printError(`${text.replace(/^error: /, '').trim()}; see "${help}"`),
    });
  for (const [name, load] of wanted.length > 0 ? wanted : Object.entries(COMMANDS)) {
    (await load()).define(program.command(name));
  }
  await program.parseAsync();
}

process.stdout.on('error', (error) => {
  if (errorCode(error) !== 'EPIPE') {
    printError(`cannot write the output: ${describeError(error)}`);
    raiseExitCode(EXIT.failure);
  }
  process.exit();
});

main().catch((error: unknown) => {
  printError(describeError(error));
  raiseExitCode(EXIT.failure);
});
