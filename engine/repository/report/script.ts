/** The few lines of shell that `verify --repair-script` writes. */
import { join } from 'node:path';
import { buildFolder } from '../../../native/core-files.ts';
import { slashed, word } from '../../shell-words.ts';

const words = (paths: readonly string[]): string =>
  paths.map((path) => word(slashed(path))).join(' ');

/** A script that only runs `sha1scope repair`, so a stale one is harmless. Under Electron it relies on the PATH. */
export function repairScript(paths: readonly string[]): string {
  const node = process.execPath;
  const program = join(buildFolder() ?? '/', '../dist/cli/main.js');
  const direct = `[ -x ${words([node])} ] && [ -f ${words([program])} ] && exec ${words([node, program])} "$@"\n`;
  return `#!/bin/sh
# Run this as "sh FILE CLONE...". It also takes the flags of "sha1scope repair".
for word do case $word in -*) set -- "$@" "$word" ;; *) set -- "$@" --from "$word" ;; esac; shift; done
set -- repair "$@" ${words(paths)}
${'electron' in process.versions ? '' : direct}exec sha1scope "$@"
`;
}
