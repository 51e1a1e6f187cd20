import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sirv from 'sirv';
import { PAGE_FOLDER, PAGE_HEADERS } from '../../engine/api/page.ts';
import { Supervisor } from '../../engine/api/supervisor.ts';
import { cannot, describeError, UserError } from '../../engine/errors.ts';
import { forkHost } from './engine.ts';
import { admit, Refusal } from './guard.ts';
import { Sessions } from './sessions.ts';
import { Uploads } from './uploads.ts';

const LOOPBACK = '127.0.0.1';
const PLAIN_TEXT = { 'content-type': 'text/plain; charset=utf-8' };

function refuse(request: IncomingMessage, response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.destroy();
  response.writeHead(error instanceof Refusal ? error.status : 500, PLAIN_TEXT);
  response.end(`${describeError(error)}\n`);
  // The rest of the request is drained, or a client that is still sending would not see the answer.
  request.resume();
}

/** Resolves once the server listens. `url` includes the token. */
export async function startServer(port: number): Promise<{ url: string; stop(): Promise<void> }> {
  if (!existsSync(join(PAGE_FOLDER, 'index.html'))) {
    throw new UserError('the app\'s pages are not built; run "npm run build"');
  }
  const server = createServer().listen(port, LOOPBACK);
  const refused = cannot(`listen on port ${port}`, '"--port 0" picks a free one');
  await once(server, 'listening').catch(refused);
  const token = randomBytes(24).toString('hex');
  const engine = new Supervisor(forkHost);
  const sessions = new Sessions();
  const uploads = new Uploads();
  // sirv lists the folder once and looks URLs up in that list, so no URL can name another file.
  const files = sirv(PAGE_FOLDER);

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    for (const [name, value] of Object.entries(PAGE_HEADERS)) response.setHeader(name, value);
    response.setHeader('cache-control', 'no-store');
    const rest = admit(request, token);
    if (!rest.startsWith('/')) {
      return void response.writeHead(308, { location: `/${token}/` }).end();
    }
    const [path, query] = rest.split('?');
    switch (`${request.method} ${path}`) {
      case 'GET /api/replies':
        return sessions.open(engine, response);
      case 'POST /api/request':
        return sessions.post(request, response);
      case 'POST /api/upload': {
        const stored = await uploads.store(request, new URLSearchParams(query));
        return void response.writeHead(201, PLAIN_TEXT).end(stored);
      }
    }
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      throw new Refusal(405, `${request.method} is not allowed here`);
    }
    request.url = rest;
    files(request, response);
  }

  server.on('request', (request, response) => {
    answer(request, response).catch((error: unknown) => refuse(request, response, error));
  });
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/${token}/`,
    async stop() {
      server.close().closeAllConnections();
      await engine.stop();
      await uploads.removeAll();
    },
  };
}
