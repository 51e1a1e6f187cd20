/** Where the verdict may be another than `verified` though git is content. docs/verifying.md has each by its name. */
import { gitIsAtLeast } from '../git.ts';

/** Each gets the damage that was done, and a problem that `verify` reports. */
export const DIFFERENCES = {
  'A damaged file that git can make again': ({ file }, problem) =>
    problem.cause === 'derived' && file.startsWith(problem.file),
  'A damaged reftable or `tables.list`': ({ name }, { cause }) =>
    /(^|\/)reftable\b/.test(name) && cause === 'reftable',
  'A wrong value for a setting that is checked': ({ name }, { cause, message }) =>
    name.includes('config') && cause === 'config' && / cannot be | has no value/.test(message),
  'A branch that `HEAD` names is gone, and its reflog remains': ({ name }, { message }) =>
    /refs/.test(name) && message.includes('its reflog remains'),
  'A wrong peeled id': ({ name }, { message }) =>
    /^packed-refs$|reftable\//.test(name) && /peel/.test(message),
  'Refs that only an older git lets pass': ({ file }, problem) =>
    !gitIsAtLeast(2, 53) &&
    problem.file === file &&
    (problem.cause === 'packed-refs' ||
      (problem.cause === 'ref' && !problem.ref.includes('refs/'))),
};

/** Whether listed differences account for every problem. */
export const areListed = (harm, problems) =>
  problems.every((problem) => Object.values(DIFFERENCES).some((fits) => fits(harm, problem)));
