/** The 32 DVs as lines that fall through the three stages, each ending where it is ruled out. */
import { OctagonX, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { BlockFacts } from '../../../engine/lab/inspect.ts';
import { DVS } from '../../../solver/index.ts';
import { formatCount, GLOSSARY, Term } from '../../kit/index.ts';
import { narrate } from '../narration/index.ts';
import { blocksAt, type Scene } from '../scene.ts';
import { BlockPanel } from './subject.tsx';

const STAGES = [
  { name: 'Prefix', meaning: GLOSSARY.prefix },
  { name: 'Tail', meaning: GLOSSARY.tail },
  { name: 'Recompression', meaning: GLOSSARY.recompression },
];

/** What became of a DV, indexed by the number of stages that it passed. */
const FATES = [
  'ruled out by the prefix',
  'ruled out by the tail',
  'cleared by recompression',
  'attack',
];

function stagesPassed({ prefixSurvivors, candidates }: BlockFacts, dv: string): number {
  const candidate = candidates.find((each) => each.dv === dv);
  if (candidate) return candidate.attack ? 3 : 2;
  return prefixSurvivors.includes(dv) ? 1 : 0;
}

function Sieve({ block }: { block: BlockFacts }): ReactElement {
  const lines = DVS.map(({ name }) => ({ name, passed: stagesPassed(block, name) }));
  return (
    <div className="collisions-sieve">
      <div>
        <span>
          <Term meaning={GLOSSARY.dv}>32 DVs</Term>
        </span>
        {STAGES.map(({ name, meaning }, stage) => (
          <span key={name}>
            <Term meaning={meaning}>{name}</Term>
            <b>{lines.filter(({ passed }) => passed > stage).length} left</b>
          </span>
        ))}
      </div>
      <ul aria-label="DVs">
        {lines.map(({ name, passed }) => (
          <li
            key={name}
            data-passed={passed}
            aria-label={`${name}: ${FATES[passed]}`}
            title={`${name}: ${FATES[passed]}`}
          >
            <span>{name}</span>
            {STAGES.map((_, stage) => (
              <i
                key={stage}
                data-line={stage < passed ? 'through' : stage === passed ? 'ends' : undefined}
              >
                {stage === passed && <X aria-hidden />}
                {stage === STAGES.length - 1 && passed === STAGES.length && (
                  <OctagonX aria-hidden />
                )}
              </i>
            ))}
          </li>
        ))}
      </ul>
    </div>
  );
}

export function SievePanel({ scene }: { scene: Scene }): ReactElement {
  const block = blocksAt(scene)[scene.subject];
  const kernel = (
    <span className="small muted">
      <Term meaning={GLOSSARY.kernel}>{scene.opened.files[scene.subject]?.kernel}</Term>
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
