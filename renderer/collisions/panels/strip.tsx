import { CircleDot, Dot, EqualNot, OctagonX, TriangleAlert } from 'lucide-react';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { Button, formatCount, Panel, plural, Stepper, TextInput } from '../../kit/index.ts';
import { type Role, roleOf } from '../facts.ts';
import { Letter } from '../hex.tsx';
import {
  attackedBlocks,
  blocksAt,
  blockTotal,
  PAGE_BLOCKS,
  pageIndices,
  type Scene,
  traces,
} from '../scene.ts';
import { move, skipBlocks } from '../store.ts';

const KINDS = {
  plain: { Icon: Dot, text: 'ordinary' },
  passes: { Icon: CircleDot, text: 'passes the filter' },
  near: { Icon: TriangleAlert, text: 'near-collision' },
  attack: { Icon: OctagonX, text: 'attack' },
};
type Kind = keyof typeof KINDS;

const KIND_OF: Record<Role, Kind> = {
  ordinary: 'plain',
  survivor: 'passes',
  shortened: 'passes',
  near: 'near',
  first: 'near',
  earlier: 'near',
  attack: 'attack',
};

const goTo = (block: number): void => move(() => ({ block }));

/** Selects a block. If only the other file has an attack in that block, it selects that file too. */
function jumpTo(block: number): void {
  move((place) => {
    const attacked = traces(place).map(({ attackedBlocks }) => attackedBlocks.includes(block));
    return {
      block,
      ...(!attacked[place.subject] &&
        attacked.includes(true) && { subject: attacked.indexOf(true) }),
    };
  });
}

function Cell({ kind }: { kind: Kind | undefined }): ReactElement {
  if (!kind) return <span />;
  const { Icon } = KINDS[kind];
  return (
    <span data-kind={kind}>
      <Icon aria-hidden />
    </span>
  );
}

function BlockButton({ scene, index }: { scene: Scene; index: number }): ReactElement {
  const blocks = blocksAt(scene, index);
  const differs = new Set(blocks.map((block) => block?.data)).size > 1;
  const kinds = blocks.map((block, side) => block && KIND_OF[roleOf(scene, side, index).role]);
  const texts = new Set(kinds.flatMap((kind) => (kind ? KINDS[kind].text : [])));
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
      data-differs={differs || undefined}
      onClick={() => goTo(index)}
    >
      <small>
        {number}
        {differs && <EqualNot aria-hidden />}
      </small>
      {kinds.map((kind, file) => (
        <Cell key={file} kind={kind} />
      ))}
    </button>
  );
}

function Jump(props: { label: string; blocks: readonly number[] }): ReactElement | null {
  const { label, blocks } = props;
  if (blocks.length === 0) return null;
  return (
    <fieldset aria-label={label}>
      {label}
      {blocks.map((block) => (
        <Button key={block} variant="quiet" onClick={() => jumpTo(block)}>
          {block}
        </Button>
      ))}
    </fieldset>
  );
}

function Pager(): ReactElement {
  const [typed, setTyped] = useState('');
  return (
    <form
      className="row"
      onSubmit={(event) => {
        event.preventDefault();
        if (typed) goTo(Number(typed));
        setTyped('');
      }}
    >
      <TextInput
        label="Go to block"
        hideLabel
        placeholder="Go to block"
        inputMode="numeric"
        size={10}
        value={typed}
        onChange={(text) => setTyped(text.replaceAll(/\D/g, ''))}
      />
      <Stepper of="page" onStep={(pages) => skipBlocks(pages * PAGE_BLOCKS)} />
    </form>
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
    const [all, one] = [strip.current.getBoundingClientRect(), chosen.getBoundingClientRect()];
    strip.current.scrollBy({ left: one.x + one.width / 2 - (all.x + all.width / 2) });
  }, [block, from, scene.step]);

  const paged = total > PAGE_BLOCKS;
  const range = `Blocks ${formatCount(from)} to ${formatCount(from + indices.length - 1)} of ${formatCount(total)}`;
  return (
    <Panel title={paged ? range : plural(total, 'block')} actions={paged && <Pager />}>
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
      <div className="collisions-legend small muted">
        {opened.files.length === 2 && (
          <span>
            <EqualNot aria-hidden /> differs
          </span>
        )}
        {Object.values(KINDS).map(({ Icon, text }) => (
          <span key={text}>
            <Icon aria-hidden /> {text}
          </span>
        ))}
        <span className="spacer" />
        <Jump
          label={opened.differing[framing].more ? 'First to differ' : 'Differing'}
          blocks={paged ? opened.differing[framing].blocks : []}
        />
        <Jump label="Attacked" blocks={attackedBlocks(scene)} />
      </div>
    </Panel>
  );
}
