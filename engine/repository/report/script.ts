/** The few lines of shell that `verify --repair-script` writes. */
import { slashed, word } from '../../shell-words.ts';

/** The script takes the clones as its arguments. */
export const repairScript = (paths: readonly string[]): string => `#!/bin/sh
for clone do set -- "$@" --from "$clone"; shift; done
exec sha1scope repair "$@" -- ${paths.map((path) => word(slashed(path))).join(' ')}
`;
