import util from 'node:util';

/** A failure that the user can mend. Its message is one line with the cause and the remedy. */
export class UserError extends Error {
  override readonly name = 'UserError';
}

/** Also recognizes Node's own errors under Jest, where they come from another realm and fail `instanceof`. */
const isError = (error: unknown): error is Error =>
  error instanceof Error || util.types.isNativeError(error);

/** The `code` of a system error, such as "ENOENT". */
export function errorCode(error: unknown): string | undefined {
  const code = isError(error) && 'code' in error ? error.code : undefined;
  return typeof code === 'string' ? code : undefined;
}

/** Why something failed, in one line. For a system error, its reason alone, without the path. */
export function describeError(error: unknown): string {
  if (!isError(error)) return String(error);
  const errno = 'errno' in error && typeof error.errno === 'number' ? error.errno : 0;
  // Deno has no such map.
  return util.getSystemErrorMap?.().get(errno)?.[1] ?? error.message.replaceAll(/\s*\n\s*/g, ' ');
}

/** A handler for `catch`, which throws the failure as "cannot ACTION: CAUSE; REMEDY". */
export function cannot(action: string, remedy?: string): (error: unknown) => never {
  return (error) => {
    throw new UserError(`cannot ${action}: ${describeError(error)}${remedy ? `; ${remedy}` : ''}`);
  };
}

/** The result of `attempt`, or `other` if it throws. For failures that are reported elsewhere, or do not matter. */
export function orElse<Result, Other>(other: Other, attempt: () => Result): Result | Other {
  try {
    return attempt();
  } catch {
    return other;
  }
}
