// npm run format [-- --check]: Prettier for what it reads, and clang-format 16 for C and C++.
import { filesIn } from './build/files.mjs';
import { run, runPackage } from './build/run.mjs';

const check = process.argv.includes('--check');
runPackage('prettier', [check ? '--check' : '--write', '--log-level=warn', '.']);

// The headers of the Go export hold assembly.
const files = filesIn('native', 'test').filter((file) => !file.includes('export/go/'));
run(process.env.CLANG_FORMAT ?? 'clang-format-16', [
  ...(check ? ['--dry-run', '--Werror'] : ['-i']),
  ...files.filter((file) => /\.(c|cc|h)$/.test(file)),
]);
