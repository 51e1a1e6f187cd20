/** Drops the attacks that lie in the bases with which git completed a thin push, since the pusher did not send those. */
import type { Checked, GitReader, PackFiles } from '../../../native/git.ts';
import { listHoldings, type Store } from '../snapshot/listing.ts';

/** Filters a pack's findings. The repository's own files are listed only once an attack has been found. */
export async function withoutCopiedBases(
  reader: GitReader,
  { format, pushedTo }: Store,
  pack: PackFiles,
  checked: Checked,
): Promise<Checked> {
  const { findings, unlisted } = checked;
  const offsets = findings.flatMap(({ kind, offset }) => (kind === 'collision' && offset) || []);
  // If some findings are only counted, they cannot be traced to a base, so all are kept.
  if (!pushedTo || offsets.length === 0 || unlisted > 0) return checked;
  const holdings = await listHoldings(pushedTo, format);
  const copied = new Set<unknown>(await reader.findCopiedBases(pack, holdings, offsets));
  const pushed = findings.filter(({ kind, offset }) => kind !== 'collision' || !copied.has(offset));
  return { ...checked, findings: pushed };
}
