/** Runs a report's repair script as it is written, and says what is wrong with the outcome. */
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { verify } from '../../../../engine/repository/verify.ts';
import { scratch, write } from '../../../tools.ts';
import { GIT_ENVIRONMENT, gitAccepts, gitRun } from '../git.ts';
import { complaintOfGit } from './judge.ts';

export function runScript(text, clones, variables = {}) {
  const file = join(scratch(), 'repair.sh');
  write(file, text);
  const env = { ...GIT_ENVIRONMENT, ...variables };
  const { status, stdout, stderr } = spawnSync('sh', [file, ...clones], { env, encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

export const refsOf = (folder) =>
  gitRun(folder, ['for-each-ref', '--format=%(objectname) %(refname)']).stdout.split('\n');

/** Whether a file with these bytes is still somewhere in the folder. */
const holds = (folder, bytes) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).some(
    (entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).equals(bytes),
  );

/** `sound` has the `refs` and a whole `copy` of the git folder from before the harm. */
export async function faultOfRepair(history, sound, harm, { repairScript, problems: found }) {
  const { folder, gitDir, clone, unpushed } = history;
  if (!repairScript) return `there is no script for ${JSON.stringify(found)}`;
  const damaged = existsSync(harm.file) && readFileSync(harm.file);
  let { status, output } = runScript(repairScript, [clone]);
  const lost = Array.from(output.matchAll(/^No clone could supply (\w+)/gm), ([, id]) => id);
  if (lost.some((id) => gitAccepts(clone, 'cat-file', '-e', id))) {
    return `the clone has what is called lost: ${output}`;
  }
  // What was never pushed, and is destroyed, can come only from a better clone.
  if (status !== 0 && lost.length > 0 && harm.name.startsWith('objects/')) {
    ({ status, output } = runScript(repairScript, [sound.copy]));
  }
  if (status !== 0) return `the script failed: ${output}`;
  const { problems } = await verify(folder);
  const complaint = problems[0]?.message ?? complaintOfGit(history);
  if (complaint) return `afterwards: ${complaint}; ${output}`;
  if (damaged && !holds(gitDir, damaged)) return `the damaged file is gone: ${output}`;
  if (!gitRun(folder, ['for-each-ref', '--contains', unpushed[0]]).stdout) {
    return `no ref has the unpushed commits: ${output}`;
  }
  const refs = refsOf(folder);
  const changed = sound.refs.filter((ref) => !refs.includes(ref));
  const mayChange = /(^|\/)(refs|reftable)\/|packed-refs/.test(harm.name);
  return changed.length > 0 && !mayChange ? `refs changed: ${changed}; ${output}` : undefined;
}
