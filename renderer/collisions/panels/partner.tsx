import { CircleCheck } from 'lucide-react';
import type { PropsWithChildren, ReactElement } from 'react';
import type { BlockFacts } from '../../../engine/lab/inspect.ts';
import { formatCount } from '../../kit/format.ts';
import { Badge, choicesOf, Select } from '../../kit/index.ts';
import { candidateOf } from '../facts.ts';
import { blocksAt, chosenBlock, chosenFile, type Scene } from '../scene.ts';
import { move } from '../store.ts';
import { Absent, FileName, Sameness } from './parts.tsx';
import { BlockPanel } from './subject.tsx';

type Ends = Pick<BlockFacts, 'chainingIn' | 'data' | 'chainingOut'>;

/** Hex in pieces of some digits, each marked if it differs from that piece of another value. */
function marked(hex: string, beside: string, digits: number): ReactElement[] | undefined {
  return hex.match(new RegExp(`.{${digits}}`, 'g'))?.map((piece, at) => (
    <span key={at} data-differs={!beside.startsWith(piece, at * digits) || undefined}>
      {piece}
    </span>
  ));
}

/** One call of the compression function, top to bottom, marked where it differs from another. */
function Compression(props: PropsWithChildren<{ of: Ends; beside: Ends }>): ReactElement {
  const { of, beside } = props;
  const chaining = (label: string, end: keyof Ends): ReactElement => (
    <p className="line nowrap">
      <small>{label}</small>
      <code>{marked(of[end], beside[end], 1)}</code>
    </p>
  );
  return (
    <div className="collisions-block stack tight">
      {props.children}
      {chaining('In', 'chainingIn')}
      <div className="collisions-hex mono">{marked(of.data, beside.data, 2)}</div>
      {chaining('Out', 'chainingOut')}
    </div>
  );
}

function Comparison({ scene }: { scene: Scene }): ReactElement {
  const file = chosenFile(scene);
  const block = chosenBlock(scene);
  const candidate = candidateOf(scene);
  if (!block || !candidate)
    return <Absent>No DV passes the filter here, so no partner is tried.</Absent>;
  const { partnerIn: chainingIn, partnerBlock: data, partnerOut: chainingOut } = candidate;
  const partner = { chainingIn, data, chainingOut };
  const sameOutput = partner.chainingOut === block.chainingOut;
  const attack = sameOutput ? 'Attack.' : 'An attack, in reduced-round mode.';
  const other = 1 - scene.subject;
  const isOthers = blocksAt(scene)[other]?.data === partner.data;
  return (
    <>
      <div className="collisions-pair">
        <Compression of={block} beside={partner}>
          <FileName file={file} />
        </Compression>
        <Compression of={partner} beside={block}>
          <h3>{`Rebuilt from ${file.letter} alone, with ${candidate.dv}`}</h3>
        </Compression>
      </div>
      <p className="row">
        Inputs <Sameness same={partner.chainingIn === block.chainingIn} />
        Outputs <Sameness same={sameOutput} />
        <strong className="grow">{candidate.attack ? attack : 'Not flagged.'}</strong>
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
  const candidates = chosenBlock(scene)?.candidates ?? [];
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
  const title = `Partner of block ${formatCount(scene.block)}`;
  return (
    <BlockPanel scene={scene} title={title} actions={choice}>
      <Comparison scene={scene} />
    </BlockPanel>
  );
}
