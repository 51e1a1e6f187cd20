import { CircleCheck, Info, type LucideIcon, OctagonX, TriangleAlert } from 'lucide-react';
import { type PropsWithChildren, type ReactElement, type ReactNode, useId } from 'react';

export type Tone = 'neutral' | 'info' | 'good' | 'warning' | 'bad';

/** Each tone has an icon, so that colour is not the only sign of it. */
const TONE_ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  info: Info,
  good: CircleCheck,
  warning: TriangleAlert,
  bad: OctagonX,
};

type Titled = PropsWithChildren<{ title: ReactNode; className?: string }>;

/** The frame of every view: a toolbar that stays put above a column that scrolls. */
export function View(props: Titled & { toolbar?: ReactNode }): ReactElement {
  return (
    <div className={`view column ${props.className ?? ''}`}>
      <h1 className="visually-hidden">{props.title}</h1>
      {props.toolbar && <div className="view-toolbar row">{props.toolbar}</div>}
      <div className="view-body stack">{props.children}</div>
    </div>
  );
}

/** The sentence that opens a view, and the lines that back it. */
export function Headline(props: { title: ReactNode; children?: ReactNode }): ReactElement {
  return (
    <section className="headline column wrap" aria-label="Headline">
      <h2>{props.title}</h2>
      {props.children}
    </section>
  );
}

export function Panel(props: Titled & { actions?: ReactNode }): ReactElement {
  const id = useId();
  return (
    <section className={`panel ${props.className ?? ''}`} aria-labelledby={id}>
      <header className="panel-header line">
        <h2 id={id}>{props.title}</h2>
        {props.actions}
      </header>
      <div className="panel-body stack">{props.children}</div>
    </section>
  );
}

/** A row of `Stat`s. */
export function Stats({ children }: { children: ReactNode }): ReactElement {
  return <dl className="stats row figures">{children}</dl>;
}

export function Stat(props: {
  label: ReactNode;
  value: ReactNode;
  unit?: ReactNode;
}): ReactElement {
  return (
    <div>
      <dt className="small muted">{props.label}</dt>
      <dd className="large">
        {props.value}
        {props.unit && <small> {props.unit}</small>}
      </dd>
    </div>
  );
}

type Toned = PropsWithChildren<{ tone?: Tone }>;

export function Badge(props: Toned & { icon?: LucideIcon }): ReactElement {
  return (
    <span className="badge" data-tone={props.tone ?? 'neutral'}>
      {props.icon && <props.icon aria-hidden />}
      {props.children}
    </span>
  );
}

export function Notice(props: Toned & { action?: ReactNode }): ReactElement {
  const { tone = 'info' } = props;
  const Icon = TONE_ICONS[tone];
  return (
    <div className="notice wrap" data-tone={tone} role={tone === 'bad' ? 'alert' : 'note'}>
      <Icon aria-hidden />
      <div className="grow">{props.children}</div>
      {props.action}
    </div>
  );
}

/** What a view shows before it has anything: what it is for, and how to begin. */
export function EmptyState(props: {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}): ReactElement {
  return (
    <div className="empty stack">
      <props.icon aria-hidden />
      <h2 className="large">{props.title}</h2>
      {props.children && <p className="muted">{props.children}</p>}
      {props.actions && <div className="row">{props.actions}</div>}
    </div>
  );
}
