import { getSystemErrorMap } from 'node:util';

/** A failure that the user can mend. Its message is one line with the cause and the remedy. */
export class UserError extends Error {
  override readonly name = 'UserError';
}

/** The `code` of a system error, such as "ENOENT". */
export function errorCode(error: unknown): string | undefined {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  return typeof code === 'string' ? code : undefined;
}

/** Why something failed, in one line. For a system error, its reason alone, without the path. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const errno = 'errno' in error && typeof error.errno === 'number' ? error.errno : 0;
  return getSystemErrorMap().get(errno)?.[1] ?? error.message.replaceAll(/\s*\n\s*/g, ' ');
}
