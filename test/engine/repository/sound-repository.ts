/** One sound repository to copy, bundle and rearrange. */
import { expect } from 'vitest';
import { verify } from '../../../engine/repository/verify.ts';
import { lazily, makeRepository, objectIds } from './git.ts';

export const original = lazily(() => makeRepository());
export const count = lazily(() => objectIds(original()).length);

/** git finds the repository sound from there, and we hash as many objects as it lists. */
export async function expectVerified(path, objects = objectIds(path).length) {
  const report = await verify(path);
  expect(report.problems).toEqual([]);
  expect(report).toMatchObject({ verdict: 'verified', objects });
  return report;
}
