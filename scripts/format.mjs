// npm run format [-- --check]: Prettier for what it reads, and clang-format 16 for C and C++.
import { run, runPackage } from './build/run.mjs';
import { filesIn } from './build/stamps.mjs';

const check = process.argv.includes('--check');
/** @param {string} file */
const isGoAssembly = (file) => /export.go./.test(file);
const cFiles = filesIn('native', 'test').filter(
  (file) => /\.(c|cc|h)$/.test(file) && !isGoAssembly(file),
);

runPackage('prettier', [check ? '--check' : '--write', '--log-level=warn', '.']);
run(process.env.CLANG_FORMAT ?? 'clang-format-16', [
  ...(check ? ['--dry-run', '--Werror'] : ['-i']),
  ...cFiles,
]);
