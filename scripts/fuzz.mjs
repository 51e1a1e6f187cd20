// npm run fuzz -- [--seconds N] [--seed N] [TARGET...]
//
// Builds the git reader's libFuzzer targets with AddressSanitizer and UndefinedBehaviorSanitizer,
// and runs each for a time. Corpora, and any input that fails, are kept in .cache/fuzz.
// Needs clang with libFuzzer; FUZZ_CXX names it.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from './build/index.mjs';
import { fail, ROOT, run } from './build/run.mjs';
import { filesIn, whenChanged } from './build/stamps.mjs';

const TARGETS = ['pack', 'index', 'delta', 'loose', 'inflate', 'links', 'spelling'];
const FOLDER = '.cache/fuzz';
const FLAGS = ['-std=c++20', '-O1', '-g', '-Inative', '-fno-sanitize-recover=all'];

const { values, positionals } = parseArgs({
  options: { seconds: { type: 'string', default: '600' }, seed: { type: 'string', default: '0' } },
  allowPositionals: true,
});
const unknown = positionals.find((name) => !TARGETS.includes(name));
if (unknown) fail(`no fuzz target is called ${unknown}; they are ${TARGETS.join(', ')}`);

const compiler =
  process.env.FUZZ_CXX ??
  ['clang++', 'clang++-16'].find((name) => spawnSync(name, ['--version']).status === 0) ??
  fail('fuzzing needs clang; install it with its libFuzzer, or name it in FUZZ_CXX');

function buildTargets() {
  const probe = spawnSync(process.execPath, [join(ROOT, 'native/git/find-inflate.mjs')]);
  const libraries = probe.stdout.toString().trim().split(' ');
  const defines = libraries.join().includes('deflate') ? ['-DSHA1SCOPE_LIBDEFLATE'] : [];
  // The reader is compiled as one translation unit, which takes a third of the time.
  const sources = filesIn('native/git').filter((file) => file.endsWith('.cc'));
  const unit = sources.map((file) => `#include "${file.replace('native/', '')}"\n`).join('');
  writeFileSync(join(ROOT, FOLDER, 'reader.cc'), unit);

  const compile = [...FLAGS, ...defines, '-fsanitize=address,undefined,fuzzer'];
  run(compiler, [...compile, '-c', `${FOLDER}/reader.cc`, '-o', `${FOLDER}/reader.o`]);
  for (const target of TARGETS) {
    const inputs = [`test/native/git/fuzz-${target}.cc`, `${FOLDER}/reader.o`];
    const core = ['build/Release/hash.a', ...libraries];
    run(compiler, [...compile, ...inputs, ...core, '-o', `${FOLDER}/${target}`]);
  }
}

// The hash core is linked without instrumentation, since coverage of its branches would only lead the fuzzer astray.
if (!existsSync(join(ROOT, 'build/Release/hash.a'))) await build(['typescript', 'native']);
mkdirSync(join(ROOT, FOLDER), { recursive: true });
await whenChanged(
  {
    stamp: `${FOLDER}/.stamp`,
    files: filesIn('native/git', 'test/native/git'),
    settings: [compiler],
  },
  buildTargets,
);

// The targets write files for every input, which is many times faster on a file system in memory.
const env = { ...process.env, ...(existsSync('/dev/shm') && { TMPDIR: '/dev/shm' }) };
// libFuzzer leaks the thread that watches its memory, which LeakSanitizer would blame on the target.
const memory = ['-rss_limit_mb=0', '-malloc_limit_mb=64'];
for (const target of positionals.length > 0 ? positionals : TARGETS) {
  const corpus = `${FOLDER}/${target}-corpus`;
  mkdirSync(join(ROOT, corpus), { recursive: true });
  console.error(`Fuzzing the ${target} parser for ${values.seconds} s.`);
  const limits = [
    `-max_total_time=${values.seconds}`,
    '-timeout=20',
    '-len_control=0',
    '-entropic_scale_per_exec_time=1',
    '-max_len=1024',
    ...memory,
  ];
  const output = [
    '-verbosity=0',
    '-print_funcs=0',
    '-print_final_stats=1',
    `-artifact_prefix=${FOLDER}/${target}-`,
  ];
  run(join(ROOT, FOLDER, target), [...limits, ...output, `-seed=${values.seed}`, corpus], { env });
}
