/** git completes a thin push with bases from the repository. An attack in those is not the pusher's. */
import type { Checked, GitReader, PackFiles } from '../../../native/git.ts';
import { holdingsOf, listStore, type Store } from '../snapshot/listing.ts';

/** The repository's own files are listed only once an attack has been found. */
export async function withoutCopiedBases(
  reader: GitReader,
  { format, pushedTo }: Store,
  pack: PackFiles,
  checked: Checked,
): Promise<Checked> {
  const { findings, unlisted } = checked;
  const offsets = findings.flatMap(({ kind, offset }) => (kind === 'collision' && offset) || []);
  // An attack that is only counted cannot be looked into.
  if (!pushedTo || offsets.length === 0 || unlisted > 0) return checked;
  const holdings = holdingsOf(
    await Promise.all(pushedTo.map((path) => listStore({ path, format }))),
  );
  const copied = new Set<unknown>(await reader.findCopiedBases(pack, holdings, offsets));
  const pushed = findings.filter(({ kind, offset }) => kind !== 'collision' || !copied.has(offset));
  return { ...checked, findings: pushed };
}
