/** Every panel, under the name by which a step of story.ts asks for it. */
export { BytesPanel as bytes } from './bytes.tsx';
export { ConditionsPanel as conditions } from './conditions.tsx';
export { DifferencePanel as difference } from './difference.tsx';
export { DigestsPanel as digests } from './digests.tsx';
export { FilesPanel as files } from './files.tsx';
export { InsidePanel as inside } from './inside.tsx';
export { PairPanel as pair } from './pair.tsx';
export { PartnerPanel as partner } from './partner.tsx';
export { RecompressionPanel as recompression } from './recompression.tsx';
export { SievePanel as sieve } from './sieve.tsx';
export { StripPanel as strip } from './strip.tsx';
export { VerdictPanel as verdict } from './verdict.tsx';
export { WitnessPanel as witness } from './witness.tsx';
