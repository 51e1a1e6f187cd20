/** Where the results of `hash` go: sha1sum's lines or JSON on stdout, all else on stderr. */
import type { FileProgress } from '../../engine/checksums/file-hasher.ts';
import { STDIN } from '../../engine/checksums/input.ts';
import { lossy, pathToBytes } from '../../engine/paths.ts';
import { EXIT, raiseExitCode } from '../exit-code.ts';
import { printError } from '../output.ts';
import { JsonArray, StreamedOutput } from '../streamed-output.ts';

const MIB = 1 << 20;

export class Report extends StreamedOutput {
  readonly #json: JsonArray | undefined;

  constructor(json: boolean) {
    super(json ? 'utf8' : 'latin1');
    this.#json = json ? new JsonArray() : undefined;
  }

  showProgress({ input, bytes, size, files }: FileProgress): void {
    if (input === STDIN && size === undefined && bytes < MIB) return; // Somebody may be typing.
    this.progress.update({
      label: `Hashing file ${files + 1}`,
      fraction: size ? bytes / size : undefined,
      detail: `${bytes >= MIB ? `${Math.floor(bytes / MIB)} MiB  ` : ''}${input === STDIN ? 'stdin' : input}`,
    });
  }

  /** Prints one file's result: `line`, which is Latin-1, or with --json its fields. */
  result(name: string, line: string, fields: object, more?: object): void {
    if (this.#json) {
      const path = lossy(name);
      const exact = path === name ? {} : { pathBase64: pathToBytes(name).toString('base64') };
      this.write(this.#json.item({ path, ...exact, ...fields, ...more }));
    } else if (line) {
      this.write(line);
    }
    if ('collision' in fields && fields.collision) {
      this.note(`${name}: part of a SHA-1 collision attack; "sha1scope inspect" shows it`);
      raiseExitCode(EXIT.collision);
    }
  }

  note(message: string): void {
    this.flush();
    this.progress.clear();
    printError(message);
  }

  failure(message: string): void {
    this.note(message);
    raiseExitCode(EXIT.failure);
  }

  override end(): void {
    super.end(this.#json && `${this.#json.end()}\n`);
  }
}
