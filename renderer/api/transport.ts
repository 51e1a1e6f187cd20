/** The two ways to reach the engine: Electron's IPC, or HTTP under `serve`. */
import { Mutex } from 'async-mutex';
import type { Desktop } from '../../engine/api/desktop.ts';
import type { Reply, Request } from '../../engine/api/protocol.ts';

/** The API that Electron's preload script exposes. Undefined in a browser. */
export const desktop = (window as { desktop?: Desktop }).desktop;

/** Delivers requests in the order given. */
type Send = (request: Request) => Promise<void>;

const UNREACHABLE = 'no answer from "sha1scope serve"; check that it and any tunnel still run';

/** Like `fetch`, but anything except success throws, in the server's own words. */
export async function fetchApi(path: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

async function readLines(response: Response, onLine: (line: string) => void): Promise<void> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const lines = chunk.value.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    lines.forEach(onLine);
  }
}

function connectHttp(onReply: (reply: Reply) => void): Send {
  let session: string | undefined;
  const posting = new Mutex();

  function lose(reason: string): void {
    session = undefined;
    onReply({ type: 'died', reason });
  }

  async function openSession(): Promise<string> {
    const response = await fetchApi('replies').catch((error: Error) => {
      lose(error.message);
      throw error;
    });
    void readLines(response, (line) => onReply(JSON.parse(line) as Reply))
      .catch(() => undefined)
      .then(() => lose(UNREACHABLE));
    return response.headers.get('sha1scope-session') ?? '';
  }

  async function post(request: Request): Promise<void> {
    session ??= await openSession();
    await fetchApi('request', {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'sha1scope-session': session },
      body: JSON.stringify(request),
    });
  }

  return (request) => posting.runExclusive(() => post(request));
}

export function connect(onReply: (reply: Reply) => void): Send {
  if (!desktop) return connectHttp(onReply);
  desktop.on('reply', onReply);
  void desktop.call('connect');
  return (request) => desktop.call('request', request);
}
