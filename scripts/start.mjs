// `npm start`: installs and builds what is missing, then opens the app, in a browser if need be.
import { spawn } from 'node:child_process';
import { build } from './build/index.mjs';
import { tryBuildingNative } from './build/native.mjs';
import { openDesktop } from './desktop.mjs';

await build('packages', 'typescript', 'renderer', 'lesson');
await tryBuildingNative();
const app = await openDesktop(process.cwd(), process.env).catch((error) => {
  console.error(`sha1scope: ${error.message}; serving the app to a browser instead.`);
  const serve = ['dist/cli/main.js', 'serve', ...process.argv.slice(2)];
  return spawn(process.execPath, serve, { stdio: 'inherit' });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, (name) => app.kill(name));
app.on('exit', (code) => process.exit(code ?? 1));
