import { once } from 'node:events';
import type { Command } from 'commander';
import { wholeNumber } from '../arguments.ts';
import { interruptible } from '../interrupt.ts';

/** Whether a browser can be opened. Without a display, the opener would start a text browser in this terminal, or nothing. */
function hasDesktop(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME } = process.env;
  return process.platform !== 'linux' || Boolean(DISPLAY || WAYLAND_DISPLAY || WSL_DISTRO_NAME);
}

async function serve(options: { port: number; open: boolean }): Promise<void> {
  const { startServer } = await import('../serve/server.ts');
  const server = await startServer(options.port);
  void interruptible((signal) => once(signal, 'abort').then(() => server.stop()));
  process.stdout.write(`${server.url}\n`);
  if (process.stderr.isTTY) {
    const { port } = new URL(server.url);
    process.stderr.write(
      `Open that URL in a browser. From another machine, first: ssh -L ${port}:127.0.0.1:${port} HOST\n` +
        'Ctrl+C stops the server.\n',
    );
  }
  if (options.open && hasDesktop()) {
    const { default: open } = await import('open');
    // The URL is printed, so a browser that fails to open costs only a paste.
    await open(server.url).catch(() => undefined);
  }
}

export const EXAMPLES = [
  'sha1scope serve',
  'ssh -t -L 7411:127.0.0.1:7411 HOST sha1scope serve --port 7411 --no-open',
];

export function define(command: Command): void {
  command
    .description('serve the app to a browser, on loopback only')
    .option('--port <n>', 'the port to listen on; 0 picks a free one', wholeNumber(0, 65535), 0)
    .option('--no-open', 'only print the URL')
    .action(serve);
}
