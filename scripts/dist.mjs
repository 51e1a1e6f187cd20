// `npm run dist`: packages the desktop app for this platform into release/. Arguments go to
// electron-builder, so `npm run dist -- --dir` makes only the unpacked app.
import { readFileSync } from 'node:fs';
import { build } from './build/index.mjs';
import { runPackage } from './build/run.mjs';

process.env.SHA1SCOPE_INFLATE ??= 'static';
await build();
const args = process.argv.slice(2);
const local = process.env.ELECTRON_OVERRIDE_DIST_PATH;
if (local) {
  // A local Electron is for working offline, and the tools that make installers would have to be downloaded.
  if (args.length === 0) args.push('--dir');
  const version = readFileSync(`${local}/version`, 'utf8').trim().replace(/^v/, '');
  args.push(`--config.electronDist=${local}`, `--config.electronVersion=${version}`);
}
runPackage('electron-builder', ['--publish=never', ...args]);
