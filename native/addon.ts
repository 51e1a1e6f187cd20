import { createRequire } from 'node:module';
import { packageFile } from './package-root.ts';

function load(): unknown {
  try {
    return createRequire(import.meta.url)(packageFile('build', 'Release', 'sha1scope.node'));
  } catch (cause) {
    const [reason] = (cause instanceof Error ? cause.message : String(cause)).split('\n');
    throw new Error(`cannot load the native core (${reason}); build it with "npm rebuild"`, {
      cause,
    });
  }
}

/** The compiled addon. Each wrapper in this folder declares the type of its own part. */
export const addon: unknown = load();
