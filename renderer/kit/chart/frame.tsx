import { type ReactElement, type ReactNode, useRef } from 'react';
import { Button } from '../controls.tsx';
import { Panel } from '../layout.tsx';
import { type CsvRows, saveCsv, saveText } from '../save.ts';
import { standaloneSvg } from './svg-export.ts';

export interface FrameProps {
  title: string;
  /** The saved files' name, without an extension. */
  fileName: string;
  /** What a saved chart must say of its source to stand alone, such as the CPU. An empty fact is left out. */
  about?: Record<string, string | undefined>;
  /** How to read the chart. It is shown under the title, and saved with the chart. */
  caption?: string;
  /** Controls for the header. */
  actions?: ReactNode;
  footer?: ReactNode;
  /** The plot fills the panel, and is at least `--chart-height` tall. */
  className?: string;
  children?: ReactNode;
}

/** The panel around a chart, which saves it as SVG and CSV. */
export function Frame(props: FrameProps & { csv: () => CsvRows }): ReactElement {
  const { title, caption, fileName } = props;
  const figure = useRef<HTMLDivElement>(null);
  const facts = Object.entries({ ...props.about, Note: caption }).filter(([, fact]) => fact);

  function saveSvg(): void {
    const notes = facts.map(([name, fact]) => `${name}: ${fact}`);
    saveText(`${fileName}.svg`, standaloneSvg(figure.current!, title, notes));
  }

  // Each fact is a column, so that the file stays a plain table and rows can be merged.
  function saveRows(): void {
    const [header = [], ...rows] = props.csv();
    saveCsv(`${fileName}.csv`, [
      [...header, ...facts.map(([name]) => name)],
      ...rows.map((row) => [...header.map((_, at) => row[at]), ...facts.map(([, fact]) => fact)]),
    ]);
  }

  const actions = (
    <>
      {props.actions}
      <Button variant="quiet" aria-label={`Save as SVG: ${title}`} onClick={saveSvg}>
        SVG
      </Button>
      <Button variant="quiet" aria-label={`Save as CSV: ${title}`} onClick={saveRows}>
        CSV
      </Button>
    </>
  );
  return (
    <Panel title={title} actions={actions} className={`chart ${props.className ?? ''}`}>
      {caption && <p className="chart-caption">{caption}</p>}
      <div className="chart-plot" ref={figure}>
        {props.children}
      </div>
      {props.footer}
    </Panel>
  );
}
