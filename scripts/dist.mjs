// `npm run dist`: packages the desktop app for this platform into release/. Arguments go to
// electron-builder, so `npm run dist -- --dir` makes only the unpacked app.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from './build/index.mjs';
import { runPackage } from './build/run.mjs';

/**
 * The electron-builder arguments for working offline with a local Electron. The default target is then the unpacked
 * app, since the tools that make installers would have to be downloaded.
 * @param {string} folder
 * @param {string[]} args
 */
function withLocalElectron(folder, args) {
  const version = readFileSync(join(folder, 'version'), 'utf8').trim().replace(/^v/, '');
  const targets = args.length > 0 ? args : ['--dir'];
  return [...targets, `--config.electronDist=${folder}`, `--config.electronVersion=${version}`];
}

process.env.SHA1SCOPE_INFLATE ??= 'static';
await build();
const args = process.argv.slice(2);
const local = process.env.ELECTRON_OVERRIDE_DIST_PATH;
runPackage('electron-builder', [
  '--publish=never',
  ...(local ? withLocalElectron(local, args) : args),
]);
