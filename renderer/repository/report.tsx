import {
  CircleCheck,
  CircleDashed,
  Flag,
  OctagonX,
  ShieldAlert,
  SlidersHorizontal,
} from 'lucide-react';
import { type ReactElement, useMemo } from 'react';
import type { VerifyReport } from '../../engine/repository/verify.ts';
import { asDropped } from '../api/index.ts';
import {
  Button,
  formatBytes,
  formatCount,
  formatDuration,
  formatNumber,
  Notice,
  plural,
  Stat,
  Stats,
  Term,
} from '../kit/index.ts';
import { tuneOn } from '../tune/sweep.ts';
import { DepthChart, SizeChart, TimeChart } from './charts.tsx';
import { Funnel } from './funnel.tsx';
import { Problems } from './problems.tsx';
import { RaceChart } from './race.tsx';
import { Repair } from './repair.tsx';
import { race } from './state.ts';
import { TERMS } from './terms.ts';

export const VERDICTS = {
  verified: { word: 'Verified', tone: 'good', Icon: CircleCheck },
  incomplete: { word: 'Incomplete', tone: 'warning', Icon: CircleDashed },
  corrupt: { word: 'Corrupt', tone: 'bad', Icon: OctagonX },
  collision: { word: 'Collision', tone: 'bad', Icon: ShieldAlert },
} as const;

export function Verdict(props: {
  of: Pick<VerifyReport, 'verdict' | 'summary'>;
  label: string;
  path?: string;
}): ReactElement {
  const { word, tone, Icon } = VERDICTS[props.of.verdict];
  return (
    <section
      className="repository-verdict"
      data-tone={tone}
      aria-label={props.label}
      aria-live="polite"
    >
      <Icon aria-hidden />
      <h2>{word}</h2>
      <div>
        <p>{props.of.summary}</p>
        {props.path && <p className="mono small muted">Checked: {props.path}</p>}
      </div>
    </section>
  );
}

function Figures({ report }: { report: VerifyReport }): ReactElement {
  const { path, objects, bytesHashed, seconds } = report;
  const sha1 = report.objectFormat === 'sha1';
  return (
    <div className="repository-figures">
      <Stats>
        <Stat label="Objects" value={formatCount(objects)} />
        <Stat
          label="Stored in"
          value={plural(report.packs, 'pack')}
          unit={report.looseObjects > 0 && `and ${formatCount(report.looseObjects)} loose`}
        />
        <Stat label={<Term meaning={TERMS.hashed}>Hashed</Term>} value={formatBytes(bytesHashed)} />
        <Stat
          label="Time"
          value={formatDuration(seconds)}
          unit={plural(report.threads, 'thread')}
        />
        <Stat label="Speed" value={formatNumber(bytesHashed / 2 ** 20 / seconds)} unit="MiB/s" />
        <Stat label="Hashed with" value={sha1 ? report.kernel : 'SHA-256'} />
      </Stats>
      <div className="row">
        <Button
          icon={SlidersHorizontal}
          disabled={!sha1 || objects === 0}
          onClick={() => tuneOn(path)}
        >
          Tune on this repository
        </Button>
        <Button
          icon={Flag}
          disabled={report.packs === 0 || report.kind === 'bundle'}
          onClick={() => void race.start({ path })}
        >
          Race git and the kernels
        </Button>
      </div>
    </div>
  );
}

export function Report({ report: given }: { report: VerifyReport }): ReactElement {
  const report = useMemo(() => asDropped(given), [given]);
  return (
    <>
      <Verdict of={report} label="Verdict" path={report.path} />
      {report.diagnosis && <Repair diagnosis={report.diagnosis} path={given.path} />}
      <Figures report={given} />
      {report.verdict === 'collision' && report.contents && (
        <Notice>
          An attack in a blob’s contents does not harm the repository. git hashes each file behind a
          header, so the two halves of such a collision get different ids. Checked out, they have
          the same SHA-1, and can fool whatever compares files by it.
        </Notice>
      )}
      {report.problems.length > 0 && <Problems report={report} />}
      <RaceChart path={given.path} />
      {report.objects > 0 && (
        <div className="repository-charts">
          <TimeChart report={report} />
          <Funnel report={report} />
          <SizeChart report={report} />
          <DepthChart report={report} />
        </div>
      )}
      {report.notices.map(({ message }) => (
        <Notice key={message} tone="neutral">
          {message}
        </Notice>
      ))}
    </>
  );
}
