// npm runs this before it packs the project or installs it from git. The native core is left out:
// it is compiled where the package is installed.
import { existsSync } from 'node:fs';
import { build } from './build/index.mjs';

if (!existsSync('node_modules/typescript')) await build('packages');
await build('typescript', 'renderer', 'lesson');
