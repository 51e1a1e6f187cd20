import { type ReactElement, type ReactNode, useRef } from 'react';
import { ResponsiveContainer } from 'recharts';
import { Button } from '../controls.tsx';
import { Panel } from '../layout.tsx';
import { type CsvRows, saveCsv, saveText } from '../save.ts';
import { standaloneSvg } from './svg-export.ts';

/** Facts by name. One that is undefined or empty is left out. */
export type About = Readonly<Record<string, string | undefined>>;

/** Adds each fact to the CSV rows as a column, so that the file stays a plain table and rows can be merged. */
function withFacts([header = [], ...rows]: CsvRows, facts: [string, string][]): CsvRows {
  return [
    [...header, ...facts.map(([name]) => name)],
    ...rows.map((row) => [...header.map((_, at) => row[at]), ...facts.map(([, fact]) => fact)]),
  ];
}

interface ChartFrameProps {
  title: string;
  /** The exported files' name, without an extension. */
  fileName: string;
  csv: () => CsvRows;
  /** What a saved chart must say of its source to stand alone, such as the CPU and workload. */
  about?: About;
  /** How to read the chart. It is shown under the title, and saved with the chart. */
  caption?: string;
  /** Controls for the header. */
  actions?: ReactNode;
  /** Shown under the chart. */
  footer?: ReactNode;
  /** The plot fills the panel, and is at least `--chart-height` tall. */
  className?: string;
  /** One Recharts chart. */
  children: ReactElement;
}

/** A titled chart with its export as SVG and CSV. */
export function ChartFrame(props: ChartFrameProps): ReactElement {
  const { title, caption, fileName } = props;
  const figure = useRef<HTMLDivElement>(null);
  const facts = Object.entries({ ...props.about, Note: caption }).flatMap(
    ([name, fact]): [string, string][] => (fact ? [[name, fact]] : []),
  );
  const saveSvg = (): void => {
    const notes = facts.map(([name, fact]) => `${name}: ${fact}`);
    if (figure.current) saveText(`${fileName}.svg`, standaloneSvg(figure.current, title, notes));
  };
  const actions = (
    <>
      {props.actions}
      <div className="chart-exports">
        <Button variant="quiet" aria-label={`Save as SVG: ${title}`} onClick={saveSvg}>
          SVG
        </Button>
        <Button
          variant="quiet"
          aria-label={`Save as CSV: ${title}`}
          onClick={() => saveCsv(`${fileName}.csv`, withFacts(props.csv(), facts))}
        >
          CSV
        </Button>
      </div>
    </>
  );
  return (
    <Panel title={title} actions={actions} className={`chart ${props.className ?? ''}`}>
      {caption && <p className="chart-caption">{caption}</p>}
      <div className="chart-plot" ref={figure}>
        <div>
          <ResponsiveContainer>{props.children}</ResponsiveContainer>
        </div>
      </div>
      {props.footer}
    </Panel>
  );
}
