import { Hammer } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { LANGUAGE_NAMES } from '../../solver/index.ts';
import { sentence, useQuery } from '../api/index.ts';
import { Button, Dialog, DialogButton, Notice, Segmented, TextInput } from '../kit/index.ts';
import { useSettings } from './settings.ts';
import { measure, sweep } from './sweep.ts';

/** The button that goes back to the built-in kernels. It is shown while the user's own compiler is chosen. */
export function BuiltInButton({ onChosen }: { onChosen: () => void }): ReactElement | undefined {
  const choose = (): void => {
    useSettings.setState({ compiler: undefined });
    onChosen();
  };
  const chosen = useSettings(({ compiler }) => compiler);
  return chosen && <Button onClick={choose}>Back to the built-in kernels</Button>;
}

function CompilerDialog({ onClose }: { onClose: () => void }): ReactElement {
  const tools = useQuery('measure.tools', {}).data;
  const chosen = useSettings(({ compiler }) => compiler);
  // What was typed for a sweep that failed is offered again, to be mended.
  const last = sweep.useState(({ input }) => input?.compiler) ?? chosen;
  const [choice, setChoice] = useState(last ?? { command: '', flags: '-O2' });
  const { lang = 'c', command = '', flags = '' } = choice;
  const change = (part: typeof choice): void => setChoice({ ...choice, ...part });
  const found = tools?.compiler ? `${tools.compiler.command} (${tools.compiler.name})` : '';
  function compile(): void {
    onClose();
    if (lang !== 'c') useSettings.setState({ mode: 'one' });
    void measure({ compiler: { lang, command: command.trim(), flags: flags.trim() } });
  }
  return (
    <Dialog
      title="Time the kernels as your compiler builds them"
      onClose={onClose}
      onSubmit={compile}
      submit="Compile and measure"
      actions={<BuiltInButton onChosen={onClose} />}
    >
      <p>
        Name the compiler and flags that your program is built with. Sweeps then compile the kernels
        with them, test each, and time it beside its built-in build.
      </p>
      <Segmented
        label="Language"
        choices={LANGUAGE_NAMES}
        value={lang}
        onChange={(lang) => change({ lang, command: '', flags: lang === 'c' ? '-O2' : '' })}
      />
      <TextInput
        label="Compiler"
        placeholder={{ c: found, go: 'go', rust: 'rustc' }[lang]}
        value={command}
        onChange={(command) => change({ command })}
      />
      <TextInput label="Flags" value={flags} onChange={(flags) => change({ flags })} />
      {tools && !tools.compiler && <Notice tone="warning">{sentence(tools.install)}</Notice>}
    </Dialog>
  );
}

export function CompilerButton(): ReactElement {
  const own = useSettings(({ compiler }) => compiler !== undefined);
  return (
    <DialogButton icon={Hammer} dialog={(close) => <CompilerDialog onClose={close} />}>
      Compiler{own && ' (yours)'}…
    </DialogButton>
  );
}
