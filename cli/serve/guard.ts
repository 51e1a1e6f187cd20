/**
 * Who may talk to `serve`. The API reads and writes files as the user, so other accounts on the
 * machine and other sites in the browser must both be kept out.
 */
import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** The Host headers that are accepted. Any port will do, since an SSH tunnel may use another on its near end. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?$/i;

function sameText(a: string, b: string): boolean {
  const [left, right] = [Buffer.from(a), Buffer.from(b)];
  return left.length === right.length && timingSafeEqual(left, right);
}

/**
 * Throws a Refusal, or returns the part of the URL after the token. The token is the first path
 * segment, and not a cookie, because a browser sends cookies to every port of a host.
 */
export function admit({ headers, url = '' }: IncomingMessage, token: string): string {
  const { host = '', origin } = headers;
  if (!LOOPBACK_HOST.test(host)) {
    throw new Refusal(403, 'this server answers only to localhost; reach it through an SSH tunnel');
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new Refusal(403, 'requests from other sites are refused');
  }
  const [, given = '', rest = ''] = /^\/([^/?]*)(.*)$/.exec(url) ?? [];
  if (!sameText(given, token)) {
    throw new Refusal(403, 'the token is missing or wrong; open the whole URL that serve printed');
  }
  return rest;
}

/** The request's body, refused as soon as it is known to pass `limit` bytes. */
export async function* limitedBody(request: IncomingMessage, limit: number): AsyncIterable<Buffer> {
  const tooLarge = new Refusal(413, `the limit is ${limit / 2 ** 20} MiB`);
  if (Number(request.headers['content-length']) > limit) throw tooLarge;
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += (chunk as Buffer).length;
    if (size > limit) throw tooLarge;
    yield chunk as Buffer;
  }
}
