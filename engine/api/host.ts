/**
 * The entry point of the engine's own process: a utility process under Electron, a forked Node
 * under `serve`. A fault in native code ends this process and no other.
 */
import { describeError } from '../errors.ts';
import { releaseTerminalAtExit } from '../hang-up.ts';
import { Dispatcher } from './dispatcher.ts';
import type { FromHost, ToHost } from './supervisor.ts';

interface ElectronParentPort {
  postMessage(message: FromHost): void;
  on(event: 'message', listener: (event: { data: ToHost }) => void): void;
}

const { parentPort } = process as { parentPort?: ElectronParentPort };

function post(message: FromHost): void {
  if (parentPort) parentPort.postMessage(message);
  else if (process.connected) process.send?.(message);
}

async function main(): Promise<void> {
  // Loaded here so that a missing native core is reported in words, not as a stack trace.
  const { jobs } = await import('./index.ts');
  const dispatcher = new Dispatcher(jobs, post);
  const stop = (): void => void dispatcher.cancelAll().then(() => process.exit(0));
  const receive = (message: ToHost): void =>
    message.type === 'stop' ? stop() : dispatcher.receive(message);
  if (parentPort) {
    parentPort.on('message', ({ data }) => receive(data));
  } else {
    process.on('message', receive);
    releaseTerminalAtExit();
    // A terminal's signals reach this process too, so it stops in order and a running sweep is still saved.
    for (const end of ['disconnect', 'SIGINT', 'SIGTERM']) process.on(end, stop);
    // SIGHUP is ignored: the parent, which may be under nohup, decides whether a closed terminal ends the work.
    process.on('SIGHUP', () => {});
  }
}

const fail = (error: unknown): void => post({ fault: describeError(error) });
process.on('uncaughtException', fail);
main().catch(fail);
