import { Flag, SlidersHorizontal } from 'lucide-react';
import { type ReactElement, useMemo } from 'react';
import type { VerifyReport } from '../../engine/repository/verify.ts';
import { asDropped } from '../api/index.ts';
import { counted, formatBytes, formatCount, formatDuration, formatNumber } from '../kit/format.ts';
import { Button, Notice, Panel, Stat, Stats, Term } from '../kit/index.ts';
import { tuneOn } from '../tune/sweep.ts';
import { Charts } from './charts.tsx';
import { Problems } from './problems.tsx';
import { RaceChart } from './race.tsx';
import { RepairButton } from './repair.tsx';
import { race } from './state.ts';
import { TERMS } from './terms.ts';
import { Verdict } from './verdict.tsx';

function Figures({ report }: { report: VerifyReport }): ReactElement {
  const { path, objects, bytesHashed, seconds, threads } = report;
  const sha1 = report.objectFormat === 'sha1';
  return (
    <div className="repository-figures row">
      <Stats>
        <Stat label="Objects" value={formatCount(objects)} />
        <Stat
          label="Stored in"
          value={counted(report.packs, 'pack')}
          unit={report.looseObjects > 0 && `and ${formatCount(report.looseObjects)} loose`}
        />
        <Stat label={<Term meaning={TERMS.hashed}>Hashed</Term>} value={formatBytes(bytesHashed)} />
        <Stat label="Time" value={formatDuration(seconds)} unit={counted(threads, 'thread')} />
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
      <Verdict of={report} label="Verdict" />
      {report.diagnosis && (
        <Panel title="Cause and remedy" actions={<RepairButton paths={[given.path]} />}>
          <p className="wrap">{report.diagnosis}.</p>
        </Panel>
      )}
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
      {report.objects > 0 && <Charts report={report} />}
      {report.notices.map(({ message }) => (
        <Notice key={message} tone="neutral">
          {message}
        </Notice>
      ))}
    </>
  );
}
