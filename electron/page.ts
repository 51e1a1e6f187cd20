/** Serves the app's pages from an origin of their own, and keeps the window from navigating away. */
import { join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { app, net, protocol, session, type WebContents } from 'electron';
import { PAGE_FOLDER, PAGE_HEADERS } from '../engine/api/page.ts';

const SCHEME = 'app';

/** `npm run dev` points the window at Vite's server. A packaged app cannot be redirected. */
const devServer = app.isPackaged ? undefined : process.env.SHA1SCOPE_DEV_URL;
export const PAGE_URL = devServer ?? `${SCHEME}://sha1scope/index.html`;

/** Must be called before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

async function answer(request: Request): Promise<Response> {
  const path = join(PAGE_FOLDER, new URL(request.url).pathname);
  const file = path.startsWith(PAGE_FOLDER + sep)
    ? await net.fetch(pathToFileURL(path).href).catch(() => undefined)
    : undefined;
  if (!file) return new Response(null, { status: 404 });
  return new Response(file.body, {
    headers: { ...Object.fromEntries(file.headers), ...PAGE_HEADERS },
  });
}

export function servePages(): void {
  protocol.handle(SCHEME, answer);
  const allowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  session.defaultSession.setPermissionCheckHandler((_contents, permission) => allowed(permission));
  session.defaultSession.setPermissionRequestHandler((_contents, permission, decide) =>
    decide(allowed(permission)),
  );
  // With a language set, the spell checker downloads its dictionary.
  session.defaultSession.setSpellCheckerLanguages([]);
}

export function forbidLeaving(contents: WebContents): void {
  contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  contents.on('will-frame-navigate', (event) => {
    if (event.url !== PAGE_URL) event.preventDefault();
  });
}
