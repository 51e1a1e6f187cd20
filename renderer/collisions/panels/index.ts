import { Verdict } from '../verdict.tsx';
import { BytesPanel } from './bytes.tsx';
import { ConditionsPanel } from './conditions.tsx';
import { DifferencePanel } from './difference.tsx';
import { DigestsPanel } from './digests.tsx';
import { FilesPanel } from './files.tsx';
import { InsidePanel } from './inside.tsx';
import { PairPanel } from './pair.tsx';
import { PartnerPanel } from './partner.tsx';
import { RecompressionPanel } from './recompression.tsx';
import { SievePanel } from './sieve.tsx';
import { StripPanel } from './strip.tsx';
import { WitnessPanel } from './witness.tsx';

export const PANELS = {
  verdict: Verdict,
  files: FilesPanel,
  digests: DigestsPanel,
  strip: StripPanel,
  bytes: BytesPanel,
  difference: DifferencePanel,
  sieve: SievePanel,
  partner: PartnerPanel,
  witness: WitnessPanel,
  inside: InsidePanel,
  conditions: ConditionsPanel,
  recompression: RecompressionPanel,
  pair: PairPanel,
};

export type PanelId = keyof typeof PANELS;
