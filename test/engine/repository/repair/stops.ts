/**
 * Stops a repair in this process at one of its writes, as a kill or a full disk would. A test file
 * passes engine/file-system.ts through `stoppable`, and node:child_process through `stoppableGit`.
 */
const TAKING_ROOM = ['mkdirSync', 'linkSync', 'copyFileSync', 'writeFile', 'writeFileSync'];
const OTHERS = ['renameSync', 'rename', 'rmSync', 'rm', 'chmodSync', 'chmod', 'chownSync'];
const GIT_WRITES =
  /^(update-ref|symbolic-ref|reflog|commit-graph|multi-pack-index|index-pack|unpack-objects|update-index|reset|hash-object|write-tree|init)$/;

let plan = { how: 'none', at: Infinity, writes: 0 };

/** Runs `job`, which is stopped at write number `at`. Gives its result and how many writes it tried. */
export async function stopping(how, at, job) {
  const own = (plan = { how, at, writes: 0 });
  try {
    return { result: await job(), writes: own.writes };
  } catch (error) {
    // A killed process has no result.
    if (how !== 'kill' || own.writes <= at) throw error;
    return { writes: own.writes };
  } finally {
    plan = { how: 'none', at: Infinity, writes: 0 };
  }
}

const failure = (code) => Object.assign(new Error(code), { code });

/** After a kill nothing is written, and nothing is tidied. A full disk still renames and removes. */
export function stoppable(fs) {
  const wrapped = [...TAKING_ROOM, ...OTHERS].map((name) => [
    name,
    (...args) => {
      const number = plan.writes++;
      if (number < plan.at || (plan.how === 'full' && OTHERS.includes(name))) {
        return fs[name](...args);
      }
      // A write that is cut off leaves the start of a file.
      if (name.startsWith('writeFile') && (number === plan.at || plan.how === 'full')) {
        fs.writeFileSync(args[0], typeof args[1] === 'string' ? args[1].slice(0, 3) : '');
      }
      throw failure(plan.how === 'full' ? 'ENOSPC' : 'killed');
    },
  ]);
  return { ...fs, ...Object.fromEntries(wrapped) };
}

/** On a full disk, git runs under a limit that lets it create files but put no byte into them. */
export const stoppableGit = (processes) => ({
  ...processes,
  spawn(program, args, options) {
    const isWriter = args.some((word) => GIT_WRITES.test(word));
    if (!isWriter || plan.writes++ < plan.at) return processes.spawn(program, args, options);
    if (plan.how === 'kill') throw failure('killed');
    const limited = 'trap "" XFSZ; ulimit -f 0; exec "$@"';
    return processes.spawn('sh', ['-c', limited, 'sh', program, ...args], options);
  },
});
