/** The 32 DVs as lines that fall through the three stages, each ending where it is ruled out. */
import { OctagonX, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { BlockFacts } from '../../../engine/lab/inspect.ts';
import { DVS } from '../../../solver/index.ts';
import { formatCount } from '../../kit/format.ts';
import { GLOSSARY, Term } from '../../kit/index.ts';
import { narrate } from '../narration/index.ts';
import { chosenBlock, chosenFile, type Scene } from '../scene.ts';
import { BlockPanel } from './subject.tsx';

const STAGES = [
  { name: 'Prefix', meaning: GLOSSARY.prefix },
  { name: 'Tail', meaning: GLOSSARY.tail },
  { name: 'Recompression', meaning: GLOSSARY.recompress },
];

/** What became of a DV, indexed by the number of stages that it passed. */
const FATES = [
  { tone: 'neutral', fate: 'ruled out by the prefix' },
  { tone: 'info', fate: 'ruled out by the tail' },
  { tone: 'info', fate: 'cleared by recompression' },
  { tone: 'bad', fate: 'attack' },
] as const;

function stagesPassed({ prefixSurvivors, candidates }: BlockFacts, dv: string): 0 | 1 | 2 | 3 {
  const candidate = candidates.find((each) => each.dv === dv);
  if (candidate) return candidate.attack ? 3 : 2;
  return prefixSurvivors.includes(dv) ? 1 : 0;
}

/** One DV's line. It ends in a mark in the stage that rules it out, or for an attack, in the last stage. */
function Fall({ name, passed }: { name: string; passed: 0 | 1 | 2 | 3 }): ReactElement {
  const { tone, fate } = FATES[passed];
  const [end, Mark] = passed === STAGES.length ? [passed - 1, OctagonX] : [passed, X];
  return (
    <li
      className="column grow"
      data-tone={tone}
      aria-label={`${name}: ${fate}`}
      title={`${name}: ${fate}`}
    >
      <span>{name}</span>
      <i style={{ height: `calc(${end + 0.5} * var(--row) - 0.5em)` }} />
      <Mark aria-hidden />
    </li>
  );
}

function Sieve({ block }: { block: BlockFacts }): ReactElement {
  const lines = DVS.map(({ name }) => ({ name, passed: stagesPassed(block, name) }));
  return (
    <div className="collisions-sieve nowrap">
      <div>
        <p className="line">
          <Term meaning={GLOSSARY.dv}>32 DVs</Term>
        </p>
        {STAGES.map(({ name, meaning }, stage) => (
          <p key={name} className="line">
            <Term meaning={meaning}>{name}</Term>
            <b>{lines.filter(({ passed }) => passed > stage).length} left</b>
          </p>
        ))}
      </div>
      <ul aria-label="DVs">
        {lines.map((line) => (
          <Fall key={line.name} {...line} />
        ))}
      </ul>
    </div>
  );
}

export function SievePanel({ scene }: { scene: Scene }): ReactElement {
  const block = chosenBlock(scene);
  const kernel = (
    <span className="small muted">
      <Term meaning={GLOSSARY.kernel}>{chosenFile(scene).kernel}</Term>
    </span>
  );
  const title = `Detection in block ${formatCount(scene.block)}`;
  return (
    <BlockPanel scene={scene} title={title} actions={kernel} className="collisions-detection">
      {block && <Sieve block={block} />}
      {scene.step === 'overview' && <strong>{narrate(scene, 'filter')?.heading}.</strong>}
    </BlockPanel>
  );
}
