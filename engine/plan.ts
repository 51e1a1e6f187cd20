/** Reads and validates a user's plan. */
import {
  checkPlan,
  type Compress,
  COMPRESSIONS,
  type IsaPlan,
  PlanError,
} from '../solver/index.ts';
import { UserError } from './errors.ts';
import { parseJson, readSmallFile, type Refusal } from './json.ts';

/** A file that the app saved also names the compression that the plan was made for. */
type SavedPlan = IsaPlan & { compress?: Compress };

function refusal(label: string): Refusal {
  return (cause, remedy = 'start from one that "sha1scope plan -o FILE" writes') =>
    new UserError(`cannot use ${label} as a plan: ${cause}; ${remedy}`);
}

/** `label` is how an error names the plan. */
export function soundPlan(document: unknown, label: string): SavedPlan {
  try {
    const plan = checkPlan(document);
    const compress = COMPRESSIONS.find((name) => name === (document as SavedPlan).compress);
    return { ...(compress && { compress }), ...plan };
  } catch (error) {
    throw error instanceof PlanError ? refusal(label)(error.message) : error;
  }
}

export async function readPlan(path: string): Promise<SavedPlan> {
  const unusable = refusal(path);
  return soundPlan(parseJson(await readSmallFile(path, unusable), unusable), path);
}
