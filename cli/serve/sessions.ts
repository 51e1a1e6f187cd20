/**
 * The engine's protocol over HTTP. A page holds one response open, on which replies arrive as
 * lines of JSON, and posts its requests under the id that came with that response.
 */
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { faultsOf, requestSchema } from '../../engine/api/protocol.ts';
import type { Session, Supervisor } from '../../engine/api/supervisor.ts';
import { limitedBody, Refusal } from './guard.ts';

const MAX_REQUEST_BYTES = 2 ** 20;

export class Sessions {
  readonly #open = new Map<string, Session>();

  open(engine: Supervisor, response: ServerResponse): void {
    const id = randomUUID();
    const session = engine.connect((reply) => response.write(`${JSON.stringify(reply)}\n`));
    this.#open.set(id, session);
    response.on('close', () => {
      this.#open.delete(id);
      session.close();
    });
    response.writeHead(200, { 'content-type': 'application/x-ndjson', 'sha1scope-session': id });
    response.flushHeaders();
  }

  async post(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await json(limitedBody(request, MAX_REQUEST_BYTES)).catch((error: unknown) => {
      throw error instanceof Refusal ? error : new Refusal(400, 'the body is not JSON');
    });
    const message = requestSchema.safeParse(body);
    if (!message.success) {
      const faults = faultsOf(message.error);
      throw new Refusal(400, `the body is not a request to the engine (${faults})`);
    }
    const session = this.#open.get(String(request.headers['sha1scope-session']));
    if (!session) throw new Refusal(410, 'the session has ended; reload the page');
    session.receive(message.data);
    response.writeHead(204).end();
  }
}
