/** Native form controls in the app's style. Each has a label, which is also its accessible name. */
import { ChevronLeft, ChevronRight, type LucideIcon, Play, Square } from 'lucide-react';
import {
  type ComponentProps,
  type CSSProperties,
  type ReactElement,
  type ReactNode,
  type SyntheticEvent,
  useId,
} from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'quiet' | 'link' | 'danger';
  icon?: LucideIcon;
  /**
   * Whether every click of a double click counts, and every repeat of a held Enter. By default they
   * do not, since the second would save a file twice, or stop the job that the first had started.
   */
  repeats?: boolean;
}

function drop(event: SyntheticEvent): void {
  event.preventDefault();
  event.stopPropagation();
}

export function Button(props: ButtonProps): ReactElement {
  const { variant, icon: Icon, repeats, children, ...rest } = props;
  return (
    <button
      type="button"
      className="button"
      data-variant={variant}
      onClickCapture={(event) => !repeats && event.detail > 1 && drop(event)}
      onKeyDown={(event) => !repeats && event.repeat && event.key === 'Enter' && drop(event)}
      {...rest}
    >
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

/** A quiet button with no text, whose label shows on hover. */
export function IconButton({ label, ...rest }: ButtonProps & { label: string }): ReactElement {
  return <Button variant="quiet" title={label} aria-label={label} {...rest} />;
}

/** Starts a job, and stops it while it runs. */
export function StartButton(
  props: ButtonProps & { running: boolean; onStart: () => void; onStop: () => void },
): ReactElement {
  const { running, onStart, onStop, ...rest } = props;
  if (!running) return <Button variant="primary" icon={Play} onClick={onStart} {...rest} />;
  return (
    <Button icon={Square} onClick={onStop}>
      Stop
    </Button>
  );
}

/** "Previous" and "Next". `onStep` gets -1 or 1. */
export function Stepper(props: { of: string; onStep: (by: number) => void }): ReactElement {
  const { of, onStep } = props;
  return (
    <>
      <IconButton repeats icon={ChevronLeft} label={`Previous ${of}`} onClick={() => onStep(-1)} />
      <IconButton repeats icon={ChevronRight} label={`Next ${of}`} onClick={() => onStep(1)} />
    </>
  );
}

interface ControlProps<Value> {
  label: ReactNode;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
  value: Value;
  onChange: (value: Value) => void;
  disabled?: boolean;
}

interface ChoiceProps<Value extends string> extends Omit<ControlProps<Value>, 'onChange'> {
  /** The label of each value, in order. */
  choices: Record<Value, ReactNode>;
  onChange: (value: NoInfer<Value>) => void;
}

/** Choices that are their own labels. */
export const choicesOf = (values: readonly string[]): Record<string, string> =>
  Object.fromEntries(values.map((value) => [value, value]));

/** The text that stands above a control, and names it. */
function Caption(props: { id?: string; label: ReactNode; hideLabel?: boolean }): ReactElement {
  return (
    <span id={props.id} className={props.hideLabel ? 'visually-hidden' : 'small muted nowrap'}>
      {props.label}
    </span>
  );
}

/** A few choices side by side. They are radio buttons, so arrow keys move between them. */
export function Segmented<Value extends string>(props: ChoiceProps<Value>): ReactElement {
  const id = useId();
  return (
    <div className="field column">
      <Caption id={id} {...props} />
      <div className="segmented" role="radiogroup" aria-labelledby={id}>
        {Object.entries<ReactNode>(props.choices).map(([value, label]) => (
          <label key={value} className="line muted nowrap">
            <input
              type="radio"
              name={id}
              checked={value === props.value}
              disabled={props.disabled}
              onChange={() => props.onChange(value as Value)}
            />
            {label}
          </label>
        ))}
      </div>
    </div>
  );
}

export function Select<Value extends string>(props: ChoiceProps<Value>): ReactElement {
  return (
    <label className="field column">
      <Caption {...props} />
      <select
        className="input"
        value={props.value}
        disabled={props.disabled}
        onChange={({ target }) => props.onChange(target.value as Value)}
      >
        {Object.entries<ReactNode>(props.choices).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </label>
  );
}

interface SliderProps extends ControlProps<number> {
  min: number;
  max: number;
  /** The value in words, if the bare number is not enough. */
  valueText?: string;
}

export function Slider(props: SliderProps): ReactElement {
  const { min, max, value, valueText, disabled } = props;
  const style = { '--filled': `${(100 * (value - min)) / (max - min || 1)}%` } as CSSProperties;
  return (
    <label className="field column">
      <Caption {...props} />
      <span className="slider line">
        <input
          type="range"
          aria-valuetext={valueText}
          {...{ min, max, value, disabled, style }}
          onChange={({ target }) => props.onChange(target.valueAsNumber)}
        />
        <span aria-hidden className="figures nowrap">
          {valueText ?? value}
        </span>
      </span>
    </label>
  );
}

type InputProps = ControlProps<string> & Omit<ComponentProps<'input'>, 'value' | 'onChange'>;

export function TextInput({ label, hideLabel, onChange, ...rest }: InputProps): ReactElement {
  return (
    <label className="field column">
      <Caption label={label} hideLabel={hideLabel} />
      <input
        className="input"
        placeholder={hideLabel && typeof label === 'string' ? label : undefined}
        autoComplete="off"
        spellCheck={false}
        onChange={({ target }) => onChange(target.value)}
        {...rest}
      />
    </label>
  );
}

export function Checkbox(props: ControlProps<boolean>): ReactElement {
  return (
    <label className="checkbox line">
      <input
        type="checkbox"
        checked={props.value}
        disabled={props.disabled}
        onChange={({ target }) => props.onChange(target.checked)}
      />
      <span className={props.hideLabel ? 'visually-hidden' : undefined}>{props.label}</span>
    </label>
  );
}

/** A form that is handled in the page, and so never navigates. */
export function Form(props: ComponentProps<'form'> & { onSubmit: () => void }): ReactElement {
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    props.onSubmit();
  };
  return <form {...props} onSubmit={submit} />;
}

export function ProgressBar(props: { label: string; fraction: number }): ReactElement {
  return <progress aria-label={props.label} value={props.fraction} />;
}
