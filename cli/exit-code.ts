export const EXIT = { clean: 0, failure: 1, collision: 3, incomplete: 4 } as const;
type ExitCode = (typeof EXIT)[keyof typeof EXIT];

const MILDEST_FIRST: readonly unknown[] = [
  EXIT.clean,
  EXIT.incomplete,
  EXIT.failure,
  EXIT.collision,
];

/** Sets the process's exit code, unless a graver one is set already. */
export function raiseExitCode(code: ExitCode): void {
  if (MILDEST_FIRST.indexOf(code) > MILDEST_FIRST.indexOf(process.exitCode))
    process.exitCode = code;
}
