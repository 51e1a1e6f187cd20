import { CircleCheck, Info, type LucideIcon, OctagonX, TriangleAlert } from 'lucide-react';
import { Tabs as RadixTabs } from 'radix-ui';
import { type ReactElement, type ReactNode, useId } from 'react';

export type Tone = 'neutral' | 'info' | 'good' | 'warning' | 'bad';

/** Each tone has an icon, so that colour is not the only sign of it. */
const TONE_ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  info: Info,
  good: CircleCheck,
  warning: TriangleAlert,
  bad: OctagonX,
};

/** The frame of every view: a toolbar that stays put above a column that scrolls. */
export function View(props: {
  title: string;
  toolbar?: ReactNode;
  className?: string;
  children: ReactNode;
}): ReactElement {
  return (
    <div className={`view ${props.className ?? ''}`}>
      <h1 className="visually-hidden">{props.title}</h1>
      {props.toolbar && <div className="view-toolbar">{props.toolbar}</div>}
      <div className="view-body">{props.children}</div>
    </div>
  );
}

export function Panel(props: {
  title: ReactNode;
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}): ReactElement {
  const id = useId();
  return (
    <section className={`panel ${props.className ?? ''}`} aria-labelledby={id}>
      <header className="panel-header">
        <h2 id={id}>{props.title}</h2>
        {props.actions}
      </header>
      <div className="panel-body">{props.children}</div>
    </section>
  );
}

/** A row of `Stat`s. */
export function Stats({ children }: { children: ReactNode }): ReactElement {
  return <dl className="stats">{children}</dl>;
}

export function Stat(props: {
  label: ReactNode;
  value: ReactNode;
  unit?: ReactNode;
}): ReactElement {
  return (
    <div>
      <dt>{props.label}</dt>
      <dd>
        {props.value}
        {props.unit && <small> {props.unit}</small>}
      </dd>
    </div>
  );
}

export function Badge(props: {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}): ReactElement {
  return (
    <span className="badge" data-tone={props.tone ?? 'neutral'}>
      {props.icon && <props.icon aria-hidden />}
      {props.children}
    </span>
  );
}

export function Notice(props: {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}): ReactElement {
  const { tone = 'info' } = props;
  const Icon = TONE_ICONS[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : 'note'}>
      <Icon aria-hidden />
      <div>{props.children}</div>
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
    <div className="empty">
      <props.icon aria-hidden />
      <h2>{props.title}</h2>
      {props.children && <p>{props.children}</p>}
      {props.actions && <div className="row">{props.actions}</div>}
    </div>
  );
}

/** Shows its children as the panel of the chosen tab. */
export function Tabs<Value extends string>(props: {
  label: string;
  tabs: Record<Value, string>;
  value: Value;
  onChange: (value: NoInfer<Value>) => void;
  children: ReactNode;
}): ReactElement {
  return (
    <RadixTabs.Root
      className="tabs"
      value={props.value}
      onValueChange={(value) => props.onChange(value as Value)}
    >
      <RadixTabs.List className="tab-list" aria-label={props.label}>
        {Object.entries<string>(props.tabs).map(([value, label]) => (
          <RadixTabs.Trigger key={value} value={value}>
            {label}
          </RadixTabs.Trigger>
        ))}
      </RadixTabs.List>
      <RadixTabs.Content className="tab-panel" value={props.value}>
        {props.children}
      </RadixTabs.Content>
    </RadixTabs.Root>
  );
}
