import { CircleCheck, CircleDashed, OctagonX, ShieldAlert } from 'lucide-react';
import { Fragment, type ReactElement } from 'react';
import { verdictsOf } from '../../engine/repository/report/shape.ts';
import type { VerifyReport } from '../../engine/repository/verify.ts';
import { Badge } from '../kit/index.ts';

const VERDICTS = {
  verified: { word: 'Verified', tone: 'good', Icon: CircleCheck },
  incomplete: { word: 'Incomplete', tone: 'warning', Icon: CircleDashed },
  corrupt: { word: 'Corrupt', tone: 'bad', Icon: OctagonX },
  collision: { word: 'Collision', tone: 'bad', Icon: ShieldAlert },
} as const;

/** A verdict in a table. A repository that holds an attack and is damaged too has two badges. */
export function VerdictBadges({ of }: { of: VerifyReport }): ReactElement[] {
  return verdictsOf(of).map((verdict, at) => (
    <Fragment key={verdict}>
      {at > 0 && <small> and </small>}
      <Badge tone={VERDICTS[verdict].tone} icon={VERDICTS[verdict].Icon}>
        {VERDICTS[verdict].word}
      </Badge>
    </Fragment>
  ));
}

type Judged = Pick<VerifyReport, 'verdict' | 'summary'> & { path?: string };

export function Verdict({ of, label }: { of: Judged; label: string }): ReactElement {
  const { word, tone, Icon } = VERDICTS[of.verdict];
  return (
    <section
      className="notice repository-verdict"
      data-tone={tone}
      aria-label={label}
      aria-live="polite"
    >
      <Icon aria-hidden />
      <h2>{word}</h2>
      <div className="wrap">
        <p>{of.summary}</p>
        {of.path && <p className="mono small muted">Checked: {of.path}</p>}
      </div>
    </section>
  );
}
