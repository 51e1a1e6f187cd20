/** A DV's conditions, drawn on the bits of the schedule that they read. */
import { Check, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { range } from '../../../solver/bits.ts';
import { Button } from '../../kit/index.ts';
import type { Checked, CheckedCondition } from '../conditions.ts';
import { conditionsOf } from '../facts.ts';
import { host } from '../host.ts';
import type { Scene } from '../scene.ts';
import { CloseUp } from './subject.tsx';

/** The schedule words and bits that are drawn. No condition reads any other. */
const WORDS = range(30, 35);
const BITS = [30, 29, 28, 7, 6, 5, 4, 3, 2, 1, 0];

const [CELL_WIDTH, CELL_HEIGHT] = [34, 21];
const x = (word: number): number => CELL_WIDTH * (WORDS.indexOf(word) + 2);
const y = (bit: number): number => CELL_HEIGHT * (BITS.indexOf(bit) + (bit < 28 ? 2.1 : 1.6));

const nameOf = ({ a, b, xor }: CheckedCondition): string =>
  `W${a[0]}[${a[1]}] ${xor ? '≠' : '='} W${b[0]}[${b[1]}]`;

const LABELS = [
  { x: 24, y: 10, children: 'word' },
  ...WORDS.map((word) => ({ x: x(word), y: 10, children: word })),
  ...BITS.map((bit) => ({ x: 24, y: y(bit), children: `bit ${bit}` })),
];

function Schedule({ words, conditions }: Checked): ReactElement {
  const arc = ({ a, b }: CheckedCondition): string =>
    `M${x(a[0])} ${y(a[1])}Q${(x(a[0]) + x(b[0])) / 2} ${(y(a[1]) + y(b[1])) / 2 - 30} ${x(b[0])} ${y(b[1])}`;
  const read = new Set(conditions.flatMap(({ a, b }) => [a.join(), b.join()]));
  const cell = (word: number, bit: number): ReactElement => {
    const isRead = read.has(`${word},${bit}`);
    return (
      <g key={`${word},${bit}`} transform={`translate(${x(word)} ${y(bit)})`}>
        {isRead && <circle r={10} fill="var(--ink)" />}
        <text
          fill={isRead ? 'var(--surface)' : 'var(--line-strong)'}
          fontWeight={isRead ? 700 : 400}
        >
          {(words[word]! >>> bit) & 1}
        </text>
      </g>
    );
  };
  return (
    <div className="collisions-schedule grow">
      <svg
        className="cover"
        viewBox={`0 0 ${x(64) + CELL_WIDTH / 2} ${y(0) + CELL_HEIGHT / 2 + 2}`}
        aria-label="Words 35 to 64, with a line for each condition"
      >
        {LABELS.map((label) => (
          <text key={label.children} {...label} fill="var(--ink-muted)" />
        ))}
        <g fill="none" strokeWidth={3}>
          {conditions.map((each) => (
            <path
              key={nameOf(each)}
              d={arc(each)}
              stroke={each.held ? 'var(--good)' : 'var(--bad)'}
              strokeDasharray={each.group === undefined ? '6 4' : undefined}
            />
          ))}
        </g>
        {WORDS.flatMap((word) => BITS.map((bit) => cell(word, bit)))}
      </svg>
    </div>
  );
}

function Stage({ kernel, group }: Checked & Pick<CheckedCondition, 'group'>): ReactElement {
  const { showGroup } = host;
  if (group === undefined) return <small>tail (dashed)</small>;
  if (!showGroup) return <small>prefix, group {group}</small>;
  return (
    <Button variant="link" title="Show this group in Tune" onClick={() => showGroup(kernel, group)}>
      prefix, group {group}
    </Button>
  );
}

export function ConditionsPanel({ scene }: { scene: Scene }): ReactElement {
  const checked = conditionsOf(scene);
  return (
    <CloseUp scene={scene}>
      {checked && <Schedule {...checked} />}
      <ul className="collisions-conditions small" aria-label="Conditions">
        {checked?.conditions.map((each) => (
          <li key={nameOf(each)} className="collisions-cell" data-tone={each.held ? 'good' : 'bad'}>
            <code>{nameOf(each)}</code>
            <div className="line">
              <b className="line">
                {each.held ? <Check aria-hidden /> : <X aria-hidden />}
                {each.held ? 'held' : 'broken'}
              </b>
              <Stage {...checked} group={each.group} />
            </div>
          </li>
        ))}
      </ul>
    </CloseUp>
  );
}
