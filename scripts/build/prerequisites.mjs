// Names what is missing, and how to get it, before a build fails on it less clearly.
import { spawnSync } from 'node:child_process';
import { fail } from './run.mjs';

/**
 * @param {string} commandLine A program, with its first arguments as in `CC="ccache gcc"`.
 * @param {string[]} args
 * @param {string} [input]
 */
function works(commandLine, args, input) {
  const [program = '', ...first] = commandLine.trim().split(/\s+/);
  return spawnSync(program, [...first, ...args], { input }).status === 0;
}

export function checkNode() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    fail(`this is Node ${process.versions.node}; install Node 20.19 or later`);
  }
}

export function checkBuildTools() {
  // On Windows, node-gyp finds Visual Studio and Python itself, and says what it misses.
  if (process.platform === 'win32') return;
  const { CC = 'cc', CXX = 'c++', MAKE = 'make', PYTHON = 'python3' } = process.env;
  /** @param {string} what @param {string} debian @param {string} fedora */
  const missing = (what, debian, fedora) =>
    fail(
      process.platform === 'darwin'
        ? `the build needs ${what}; run "xcode-select --install"`
        : `the build needs ${what}; run "apt install ${debian}" or "dnf install ${fedora}"`,
    );
  /** @param {string} header */
  const hasHeader = (header) =>
    works(CXX, ['-std=c++20', '-E', '-xc++', '-'], `#include <${header}>`);

  if (!works(PYTHON, ['--version']) && !works('python', ['--version'])) {
    missing('Python 3', 'python3', 'python3');
  }
  if (!works(MAKE, ['--version'])) missing('make', 'make', 'make');
  if (!works(CC, ['--version'])) missing(`a C compiler (${CC})`, 'gcc', 'gcc');
  if (!hasHeader('span')) missing(`a C++20 compiler (${CXX})`, 'g++', 'gcc-c++');
  if (!hasHeader('zlib.h')) missing("zlib's headers", 'zlib1g-dev', 'zlib-devel');
}
