import { CircleCheck } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { BlockFacts, Candidate } from '../../../engine/lab/inspect.ts';
import { Badge, choicesOf, formatCount, Select } from '../../kit/index.ts';
import { candidateOf } from '../facts.ts';
import { Chaining, FileName, Sameness, StaticBlock } from '../hex.tsx';
import { blocksAt, type LabFile, type Scene } from '../scene.ts';
import { move } from '../store.ts';
import { BlockPanel } from './subject.tsx';

type Ends = Pick<BlockFacts, 'chainingIn' | 'data' | 'chainingOut'>;

/** One call of the compression function, top to bottom, marked where it differs from another. */
function Compression(props: { title: ReactNode; run: Ends; beside: Ends }): ReactElement {
  const { title, run, beside } = props;
  return (
    <div className="collisions-block">
      <h3>{title}</h3>
      <p>
        <span>In</span>
        <Chaining value={run.chainingIn} beside={beside.chainingIn} />
      </p>
      <StaticBlock data={run.data} beside={beside.data} />
      <p>
        <span>Out</span>
        <Chaining value={run.chainingOut} beside={beside.chainingOut} />
      </p>
    </div>
  );
}

function Recompression(props: {
  scene: Scene;
  file: LabFile;
  block: BlockFacts;
  candidate: Candidate;
}): ReactElement {
  const { scene, file, block, candidate } = props;
  const partner = {
    chainingIn: candidate.partnerIn,
    data: candidate.partnerBlock,
    chainingOut: candidate.partnerOut,
  };
  const sameOutput = partner.chainingOut === block.chainingOut;
  const attack = sameOutput ? 'Attack.' : 'An attack, in reduced-round mode.';
  const other = 1 - scene.subject;
  const isOthers = blocksAt(scene)[other]?.data === partner.data;
  return (
    <>
      <div className="collisions-pair">
        <Compression title={<FileName file={file} />} run={block} beside={partner} />
        <Compression
          title={`Rebuilt from ${file.letter} alone, with ${candidate.dv}`}
          run={partner}
          beside={block}
        />
      </div>
      <p className="row">
        Inputs <Sameness same={partner.chainingIn === block.chainingIn} />
        Outputs <Sameness same={sameOutput} />
        <strong>{candidate.attack ? attack : 'Not flagged.'}</strong>
        <span className="spacer" />
        {isOthers && (
          <Badge tone="good" icon={CircleCheck}>
            Byte for byte block {block.index} of {scene.opened.files[other]?.name}
          </Badge>
        )}
      </p>
    </>
  );
}

export function PartnerPanel({ scene }: { scene: Scene }): ReactElement {
  const file = scene.opened.files[scene.subject];
  const block = blocksAt(scene)[scene.subject];
  const candidates = block?.candidates ?? [];
  const candidate = candidateOf(scene);
  const choice = candidate && candidates.length > 1 && (
    <Select
      label="DV to recompress"
      hideLabel
      value={candidate.dv}
      choices={choicesOf(candidates.map(({ dv }) => dv))}
      onChange={(dv) => move(() => ({ dv }))}
    />
  );
  return (
    <BlockPanel
      scene={scene}
      title={`Partner of block ${formatCount(scene.block)}`}
      actions={choice}
    >
      {file && block && candidate ? (
        <Recompression scene={scene} file={file} block={block} candidate={candidate} />
      ) : (
        <p className="collisions-note">No DV passes the filter here, so no partner is tried.</p>
      )}
    </BlockPanel>
  );
}
