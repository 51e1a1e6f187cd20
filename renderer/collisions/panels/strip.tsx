import { CircleDot, Dot, EqualNot, OctagonX, TriangleAlert } from 'lucide-react';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { counted, formatCount } from '../../kit/format.ts';
import { Button, Form, Panel, Stepper, TextInput } from '../../kit/index.ts';
import { type Role, roleOf } from '../facts.ts';
import {
  attackedBlocks,
  blocksAt,
  blockTotal,
  PAGE_BLOCKS,
  pageIndices,
  type Scene,
} from '../scene.ts';
import { move, skipBlocks } from '../store.ts';
import { Letter } from './parts.tsx';

const ORDINARY = { Icon: Dot, text: 'ordinary', tone: undefined };
const PASSES = { Icon: CircleDot, text: 'passes the filter', tone: undefined };
const NEAR = { Icon: TriangleAlert, text: 'near-collision', tone: 'warning' };
const ATTACK = { Icon: OctagonX, text: 'attack', tone: 'bad' };
const DIFFERS = { Icon: EqualNot, text: 'differs' };

/** The mark that the strip shows for a block's role. Several roles share one. */
function markOf(role: Role) {
  if (role === 'ordinary') return ORDINARY;
  if (role === 'attack') return ATTACK;
  return role === 'survivor' || role === 'shortened' ? PASSES : NEAR;
}

const goTo = (block: number): void => move(() => ({ block }));

/** Selects a block. If only the other file has an attack in that block, it selects that file too. */
function jumpTo(block: number): void {
  move(({ opened: { files }, framing, subject }) => {
    const attacked = files.map(({ traces }) => traces[framing].attackedBlocks.includes(block));
    const stays = attacked[subject] || !attacked.includes(true);
    return { block, subject: stays ? subject : attacked.indexOf(true) };
  });
}

function BlockButton({ scene, index }: { scene: Scene; index: number }): ReactElement {
  const blocks = blocksAt(scene, index);
  const differs = new Set(blocks.map((block) => block?.data)).size > 1;
  const marks = blocks.map((block, side) => block && markOf(roleOf(scene, side, index).role));
  const texts = new Set(marks.flatMap((mark) => mark?.text ?? []));
  const label = `Block ${index}: ${[...texts].join(' and ')}${differs ? '; differs' : ''}`;
  // Long numbers do not fit a block's width. The heading has them in full.
  const number = index < 10_000 ? index : `…${String(index).slice(-3)}`;
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      aria-current={index === scene.block}
      tabIndex={index === scene.block ? 0 : -1}
      onClick={() => goTo(index)}
    >
      <small className="line figures">
        {number}
        {differs && <EqualNot aria-hidden />}
      </small>
      {marks.map((mark, side) => (
        <span
          key={side}
          className={mark && 'collisions-cell line muted'}
          data-tone={mark?.tone}
          data-differs={differs || undefined}
        >
          {mark && <mark.Icon aria-hidden />}
        </span>
      ))}
    </button>
  );
}

function jumps(label: string, blocks: readonly number[]): ReactElement | null {
  if (blocks.length === 0) return null;
  return (
    <fieldset className="row tight" aria-label={label}>
      {label}
      {blocks.map((block) => (
        <Button key={block} variant="link" onClick={() => jumpTo(block)}>
          {block}
        </Button>
      ))}
    </fieldset>
  );
}

function Pager(): ReactElement {
  const [typed, setTyped] = useState('');
  function submit(): void {
    if (typed) goTo(Number(typed));
    setTyped('');
  }
  return (
    <Form className="row" onSubmit={submit}>
      <TextInput
        label="Go to block"
        hideLabel
        inputMode="numeric"
        size={10}
        value={typed}
        onChange={(text) => setTyped(text.replaceAll(/\D/g, ''))}
      />
      <Stepper of="page" onStep={(pages) => skipBlocks(pages * PAGE_BLOCKS)} />
    </Form>
  );
}

export function StripPanel({ scene }: { scene: Scene }): ReactElement {
  const { opened, framing, from, block } = scene;
  const indices = pageIndices(scene);
  const total = blockTotal(scene);
  const strip = useRef<HTMLDivElement>(null);
  // The arrow keys select a block wherever the focus is. If the focus was in the strip, it follows the selection.
  useEffect(() => {
    const chosen = strip.current?.querySelectorAll('button')[block - from];
    if (!strip.current || !chosen) return;
    if (strip.current.matches(':focus-within')) chosen.focus();
    // On a phone the strip scrolls. The page itself must stay where it is.
    const all = strip.current.getBoundingClientRect();
    const one = chosen.getBoundingClientRect();
    strip.current.scrollBy({ left: one.x + one.width / 2 - (all.x + all.width / 2) });
  }, [block, from, scene.step]);

  const legend = [...(opened.files.length === 2 ? [DIFFERS] : []), ORDINARY, PASSES, NEAR, ATTACK];
  const differing = opened.differing[framing];
  const paged = total > PAGE_BLOCKS;
  const range = `Blocks ${formatCount(from)} to ${formatCount(from + indices.length - 1)} of ${formatCount(total)}`;
  return (
    <Panel title={paged ? range : counted(total, 'block')} actions={paged && <Pager />}>
      <div className="collisions-strip" ref={strip}>
        <div aria-hidden>
          <small />
          {opened.files.map(({ letter }) => (
            <Letter key={letter}>{letter}</Letter>
          ))}
        </div>
        {indices.map((index) => (
          <BlockButton key={index - from} scene={scene} index={index} />
        ))}
      </div>
      <div className="collisions-legend row small muted">
        {legend.map(({ Icon, text }) => (
          <span key={text} className="line">
            <Icon aria-hidden /> {text}
          </span>
        ))}
        <span className="grow" />
        {paged && jumps(differing.more ? 'First to differ' : 'Differing', differing.blocks)}
        {jumps('Attacked', attackedBlocks(scene))}
      </div>
    </Panel>
  );
}
