import { describeError } from '../errors.ts';
import { Malformed } from './bytes.ts';
import type { Problem } from './problem.ts';

/** What is noticed while reading the files beside the objects. */
export class Notes {
  readonly problems: Problem[] = [];
  readonly notices: string[] = [];

  damage(problem: Omit<Problem, 'kind'>): void {
    this.problems.push({ kind: 'corrupt', ...problem });
  }

  /** A file that would not open or read, and so may well be sound. */
  unreadable(file: string, error: unknown): void {
    const message = `cannot read this: ${describeError(error)}`;
    this.problems.push({ kind: 'unchecked', message, file });
  }

  reading<Result>(file: string, read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      this.unreadable(file, error);
      return undefined;
    }
  }

  /** The same, where a `Malformed` is damage, whose reason goes after the given message. */
  parsing<Result>(damage: Omit<Problem, 'kind'>, parse: () => Result): Result | undefined {
    try {
      return parse();
    } catch (error) {
      this.failure(damage, error);
      return undefined;
    }
  }

  failure(damage: Omit<Problem, 'kind'>, error: unknown): void {
    if (!(error instanceof Malformed)) return this.unreadable(damage.file, error);
    this.damage({ ...damage, message: `${damage.message}: ${error.message}` });
  }
}
