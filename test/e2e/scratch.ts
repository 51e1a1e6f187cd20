import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A new empty folder, by its real path, as the app and Vite name it. The caller removes it. */
export const scratch = () => realpathSync.native(mkdtempSync(join(tmpdir(), 'sha1scope-e2e-')));
