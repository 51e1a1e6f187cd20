// Names what is missing, and how to get it, before the native build fails on it less clearly.
import { spawnSync } from 'node:child_process';
import { fail } from './run.mjs';

/** Like make, this runs a tool through the shell, so that `CC="ccache gcc"` works. */
const works = (/** @type {string} */ line, input = '') =>
  spawnSync(line, { shell: true, input }).status === 0;

/** @type {(what: string, debian: string, fedora?: string) => never} */
function missing(what, debian, fedora = debian) {
  const linux = `"apt install ${debian}" or "dnf install ${fedora}"`;
  const remedy = process.platform === 'darwin' ? '"xcode-select --install"' : linux;
  fail(`the build needs ${what}; run ${remedy}`);
}

export function checkBuildTools() {
  // On Windows, node-gyp finds Visual Studio and Python itself, and says what it misses.
  if (process.platform === 'win32') return;
  const { CC = 'cc', CXX = 'c++', MAKE = 'make', PYTHON = 'python3' } = process.env;
  const preprocess = `${CXX} -std=c++20 -E -xc++ -`;
  if (!works(`${PYTHON} --version || python --version`)) missing('Python 3', 'python3');
  if (!works(`${MAKE} --version`)) missing('make', 'make');
  if (!works(`${CC} --version`)) missing(`a C compiler (${CC})`, 'gcc');
  if (!works(preprocess, '#include <span>')) missing(`a C++20 compiler (${CXX})`, 'g++', 'gcc-c++');
  if (!works(preprocess, '#include <zlib.h>'))
    missing("zlib's headers", 'zlib1g-dev', 'zlib-devel');
}
