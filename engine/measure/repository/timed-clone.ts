/**
 * Clones for the race, by plain git and through our folder's script.
 *
 * The packaged app has no Node for that script to start. So here it starts a relay, which passes
 * the pack on to this process, and the stand-in runs in here.
 */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { finished } from 'node:stream/promises';
import { promisify } from 'node:util';
import { constants, open, readFile, writeFile } from '../../file-system.ts';
import type { VerifyOptions } from '../../repository/options.ts';
import { fillFolder, type InstalledGit } from '../../stand-in/folder.ts';
import { DESCRIPTORS, gitScript, SAYS } from '../../stand-in/script.ts';
import { standIn } from '../../stand-in/stand-in.ts';

/** A socket to this process, which git's children inherit. */
const LINE = 5;

const RELAY = String.raw`cd "$(dirname "$0")" && exec 6>pack || exit
shift 3
printf '%s\0' "$@" >arguments
echo ${SAYS.reading}
echo >&${LINE}
cat >&6
exec 6>&-
read -r status <&${LINE} && cat report >&${DESCRIPTORS.output} && echo "${SAYS.status} $status"
`;

export class Cloner {
  readonly #git: InstalledGit;
  readonly #folder: string;
  readonly #env: NodeJS.ProcessEnv;
  readonly #options: VerifyOptions;

  /** `folder` is an empty one of its own. */
  constructor(git: InstalledGit, folder: string, env: NodeJS.ProcessEnv, options: VerifyOptions) {
    [this.#git, this.#folder, this.#options] = [git, folder, options];
    // A partial clone must not turn to its remote.
    this.#env = { ...env, GIT_ALLOW_PROTOCOL: 'file', GIT_NO_LAZY_FETCH: '1' };
    delete this.#env.SHA1SCOPE_GIT_LOG;
  }

  async prepare(): Promise<void> {
    const [programs, relay] = [this.#at('programs'), this.#at('relay')];
    await writeFile(relay, RELAY);
    await promisify(execFile)('mkfifo', [this.#at('pack')]);
    await fillFolder(programs, this.#git.execPath, gitScript(programs, '/bin/sh', relay));
  }

  /** Whether git made the clone. */
  plain(from: string, to: string): Promise<boolean> {
    return this.#clone(from, to, {}, async () => true);
  }

  /** Whether git made the clone, and we indexed its pack. */
  async throughUs(from: string, to: string): Promise<boolean> {
    const pack = await open(this.#at('pack'), constants.O_RDONLY | constants.O_NONBLOCK);
    const [report, errors] = [await open(this.#at('report'), 'w'), await open('/dev/null', 'w')];
    const close = (): Promise<unknown> => Promise.all([pack, report, errors].map((f) => f.close()));
    const variables = { GIT_EXEC_PATH: this.#at('programs'), SHA1SCOPE_GIT_MIN_OBJECTS: '0' };
    return this.#clone(from, to, variables, async (line) => {
      try {
        const isAsked = once(line, 'data').then(() => true);
        if (!(await Promise.race([isAsked, once(line, 'end').then(() => false)]))) return false;
        const args = (await readFile(this.#at('arguments'), 'utf8')).split('\0').slice(0, -1);
        const at = args.indexOf('index-pack');
        const call = {
          git: join(this.#git.execPath, 'git'),
          globals: args.slice(0, at),
          words: args.slice(at + 1),
          env: { ...this.#env, GIT_DIR: to },
          input: pack.fd,
          output: report.fd,
          errors: errors.fd,
          signal: this.#options.signal,
        };
        const { by, status } = await standIn(call, this.#options);
        if (by === 'sha1scope') line.write(`${status}\n`);
        return by === 'sha1scope';
      } finally {
        await close();
      }
    });
  }

  #at(name: string): string {
    return join(this.#folder, name);
  }

  /** Returns only when all of git's processes have ended, so that the folder can be removed. */
  async #clone(
    from: string,
    to: string,
    variables: NodeJS.ProcessEnv,
    serve: (line: Duplex) => Promise<boolean>,
  ): Promise<boolean> {
    const { signal, threads } = this.#options;
    const flags = ['--quiet', '--bare', '--no-local', '--template='];
    const git = spawn(
      this.#git.program,
      ['-c', `pack.threads=${threads ?? 0}`, 'clone', ...flags, '--', from, to],
      {
        env: { ...this.#env, ...variables },
        stdio: [...Array<'ignore'>(LINE).fill('ignore'), 'pipe'],
      },
    );
    const line = git.stdio.at(LINE) as Duplex;
    const ended = Promise.all([once(git, 'exit'), finished(line.resume()).catch(() => {})]);
    const stop = (): boolean => git.kill();
    signal?.addEventListener('abort', stop);
    if (signal?.aborted) stop();
    const served = await serve(line).catch(() => false);
    line.end();
    await ended.finally(() => signal?.removeEventListener('abort', stop));
    signal?.throwIfAborted();
    return served && git.exitCode === 0;
  }
}
