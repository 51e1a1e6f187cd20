import type { CSSProperties, ReactElement } from 'react';
import { DVS, FULL_RANKS, shippedPlan } from '../../../solver/index.ts';
import { formatNumber, formatPercent } from '../../kit/format.ts';
import { GLOSSARY, Term } from '../../kit/index.ts';
import { useSelected } from '../shown.ts';

const TYPES = ['I', 'II'];

function DvRow({ name, rank }: { name: string; rank: number }): ReactElement {
  const all = FULL_RANKS[name] ?? rank;
  const survival = 2 ** -rank;
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>
        <div className="tune-pips" style={{ '--rank': rank, '--all': all } as CSSProperties} />
        <span className="visually-hidden">{`${rank} of ${all}`}</span>
      </td>
      <td>{formatPercent(survival, survival >= 0.1 ? 1 : survival >= 0.001 ? 2 : 3)}</td>
    </tr>
  );
}

export function DvSurvival(): ReactElement {
  const { spec, model } = useSelected();
  const { ranks } = shippedPlan(spec.isa, spec.budget);
  const mean = formatNumber(model.shipped(spec).expectedSurvivors);
  return (
    <>
      <p className="muted small">
        The chance that each <Term meaning={GLOSSARY.dv}>DV</Term> survives the{' '}
        <Term meaning={GLOSSARY.prefix}>prefix</Term> in a whole random block. Each tall mark is a
        condition tested there, and halves it. Short ones are left to the{' '}
        <Term meaning={GLOSSARY.tail}>tail</Term>.
      </p>
      <div className="tune-dvs grow small figures">
        {TYPES.map((type) => (
          <table key={type} aria-label={`Survival of type ${type} DVs`}>
            <thead className="visually-hidden">
              <tr>
                <th scope="col">DV</th>
                <th scope="col">Conditions in the prefix</th>
                <th scope="col">Survival</th>
              </tr>
            </thead>
            <tbody>
              {DVS.filter(({ name }) => name.startsWith(`${type}(`)).map(({ name }) => (
                <DvRow key={name} name={name} rank={ranks[name] ?? 0} />
              ))}
            </tbody>
          </table>
        ))}
      </div>
      <p className="muted small">
        On {model.name}, a mean of {mean} DVs a block survive.
      </p>
    </>
  );
}
