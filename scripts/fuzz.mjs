// npm run fuzz -- [--seconds N] [--seed N] [TARGET...]
//
// Builds the git reader's libFuzzer targets with AddressSanitizer and UndefinedBehaviorSanitizer,
// and runs each for a time. Corpora, and any input that fails, are kept in .cache/fuzz.
// Needs clang with libFuzzer; FUZZ_CXX names it.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { digestOf, filesIn, whenChanged, write } from './build/files.mjs';
import { build } from './build/index.mjs';
import { fail, run } from './build/run.mjs';

const FOLDER = '.cache/fuzz';
const SOURCES = filesIn('native/git', 'test/native/git');
const TARGETS = SOURCES.flatMap((file) => /\/fuzz-(\w+)\.cc$/.exec(file)?.[1] ?? []);
// The hash core is linked without instrumentation, since coverage of its branches would only lead the fuzzer astray.
const CORE = 'build/Release/hash.a';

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
  const probe = spawnSync(process.execPath, ['native/git/find-inflate.mjs']);
  const libraries = probe.stdout.toString().trim().split(' ');
  const flags = ['-std=c++20', '-O1', '-g', '-I.', '-Inative'];
  flags.push('-fsanitize=address,undefined,fuzzer', '-fno-sanitize-recover=all');
  if (libraries.join().includes('deflate')) flags.push('-DSHA1SCOPE_LIBDEFLATE');
  // The reader is compiled as one translation unit, which takes a third of the time.
  const reader = SOURCES.filter((file) => /^native.*\.cc$/.test(file));
  write(`${FOLDER}/reader.cc`, reader.map((file) => `#include "${file}"\n`).join(''));
  run(compiler, [...flags, '-c', `${FOLDER}/reader.cc`, '-o', `${FOLDER}/reader.o`]);
  for (const target of TARGETS) {
    const inputs = [`test/native/git/fuzz-${target}.cc`, `${FOLDER}/reader.o`, CORE, ...libraries];
    run(compiler, [...flags, ...inputs, '-o', `${FOLDER}/${target}`]);
  }
}

if (!existsSync(CORE)) await build('typescript', 'native');
await whenChanged(`${FOLDER}/.stamp`, digestOf(SOURCES, compiler), buildTargets);

// The targets write files for every input, which is many times faster on a file system in memory.
const env = { ...process.env, ...(existsSync('/dev/shm') && { TMPDIR: '/dev/shm' }) };
const flags = [
  [`-max_total_time=${values.seconds}`, `-seed=${values.seed}`, '-timeout=20'],
  ['-max_len=1024', '-len_control=0', '-entropic_scale_per_exec_time=1'],
  // libFuzzer leaks the thread that watches its memory, which LeakSanitizer would blame on the target.
  ['-rss_limit_mb=0', '-malloc_limit_mb=64'],
  ['-verbosity=0', '-print_funcs=0', '-print_final_stats=1'],
].flat();
for (const target of positionals.length > 0 ? positionals : TARGETS) {
  const program = `${FOLDER}/${target}`;
  mkdirSync(`${program}-corpus`, { recursive: true });
  console.error(`Fuzzing the ${target} parser for ${values.seconds} s.`);
  run(program, [...flags, `-artifact_prefix=${program}-`, `${program}-corpus`], { env });
}
