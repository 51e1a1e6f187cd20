import { CircleCheck, CircleDashed, OctagonX, ShieldAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import type { VerifyReport } from '../../engine/repository/verify.ts';

export const VERDICTS = {
  verified: { word: 'Verified', tone: 'good', Icon: CircleCheck },
  incomplete: { word: 'Incomplete', tone: 'warning', Icon: CircleDashed },
  corrupt: { word: 'Corrupt', tone: 'bad', Icon: OctagonX },
  collision: { word: 'Collision', tone: 'bad', Icon: ShieldAlert },
} as const;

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
