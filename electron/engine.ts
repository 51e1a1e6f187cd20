import { utilityProcess } from 'electron';
import { HOST_SCRIPT, type SpawnHost } from '../engine/api/supervisor.ts';

export const forkUtilityHost: SpawnHost = ({ onMessage, onExit }) => {
  const child = utilityProcess
    .fork(HOST_SCRIPT, [], { serviceName: 'sha1scope engine' })
    .on('message', onMessage)
    .on('exit', (code) => onExit(`exit code ${code}`));
  return { post: (message) => child.postMessage(message), kill: () => child.kill() };
};
