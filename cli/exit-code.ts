/** The exit codes, from the mildest to the gravest. */
export const EXIT = { clean: 0, incomplete: 4, failure: 1, collision: 3 } as const;
type ExitCode = (typeof EXIT)[keyof typeof EXIT];

const MILDEST_FIRST: readonly unknown[] = Object.values(EXIT);

/** Sets the process's exit code, unless a graver one is set already. */
export function raiseExitCode(code: ExitCode): void {
  if (MILDEST_FIRST.indexOf(code) > MILDEST_FIRST.indexOf(process.exitCode))
    process.exitCode = code;
}
