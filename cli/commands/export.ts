import { type Command, Option } from 'commander';
import { exportLibrary, type ExportOptions } from '../../engine/export/export.ts';
import { readPlan } from '../../engine/plan.ts';
import { type Language, LANGUAGES } from '../../solver/kernel-id.ts';
import { interruptible } from '../interrupt.ts';
import { printable, printJson } from '../output.ts';

interface Flags extends Pick<ExportOptions, 'module' | 'kernel' | 'single' | 'minimal' | 'prefix'> {
  lang: Language;
  plan?: string[];
  output: string;
  json?: true;
}

const HOW_TO_TEST = {
  single: '"cc -O2 -DSHA1DC_SELF_TEST sha1dc-fast.c && ./a.out"',
  c: '"make" builds the library and "make check"',
  go: '"go test"',
  rust: '"cargo test"',
};

function summary({ kernels, unused, files }: ReturnType<typeof exportLibrary>, flags: Flags) {
  const form = flags.single ? 'as sha1dc-fast.c and sha1dc-fast.h' : `in ${files.length} files`;
  const tune = `sha1scope tune${flags.lang === 'c' ? '' : ` --lang ${flags.lang}`}`;
  const usual = `That is this machine's default. "${tune}" ends with the command for its own choice.`;
  return [
    `Wrote ${kernels.join(' and ')} to ${printable(flags.output)}, ${form}.`,
    ...(flags.kernel || flags.plan ? [] : [usual]),
    ...unused.map((id) => `No CPU will pick ${id}: another of these runs wherever it does.`),
    `There, ${HOW_TO_TEST[flags.single ? 'single' : flags.lang]} tests it.`,
  ];
}

export const EXAMPLES = [
  'sha1scope export -o fast-sha1 && make -C fast-sha1 check',
  'sha1scope export --lang go -o sha1dc',
  'sha1scope export --single --minimal -o sha1dc-fast',
  'sha1scope export --single --kernel shani+bitslice --kernel armv8+neon -o vendor',
];

export function define(command: Command): void {
  command
    .description('write kernels as a C library, a Go module or a Rust crate')
    .addOption(new Option('--lang <NAME>', 'the language').choices(LANGUAGES).default('c'))
    .option('--kernel <ID...>', "the kernels, for any CPUs (default: this machine's)")
    .option('--plan <FILE...>', 'plans of your own; --kernel then names only the pairs to run them')
    .option('--single', 'write one C file and one header')
    .option('--minimal', 'with --single: no SHA1DCMany, and one kernel for each architecture')
    .option('--prefix <NAME>', "what the single file's symbols begin with (default: SHA1DC)")
    .option('--module <PATH>', "the Go module's path (default: sha1dc)")
    .requiredOption('-o, --output <DIR>', 'the folder to write to')
    .option('--json', 'print the kernels and the files as JSON')
    .action(async (flags: Flags) => {
      const plan = await Promise.all((flags.plan ?? []).map((path) => readPlan(path)));
      // An export is quick, so a signal is held off until all the files are written.
      const result = await interruptible(() =>
        exportLibrary({ ...flags, plan, directory: flags.output }),
      );
      if (flags.json) return printJson(result);
      process.stdout.write(`${summary(result, flags).join('\n')}\n`);
    });
}
