/** The address names the example and the step, as in lesson.html#shambles/inside. */
import { goToStep, openExample } from '../renderer/collisions/actions.ts';
import { EXAMPLE_NAMES, usePreferences } from '../renderer/collisions/preferences.ts';
import { STEP_IDS, STEPS } from '../renderer/collisions/story.ts';
import { notify } from '../renderer/kit/toasts.tsx';

const OWN_FILES_GONE =
  'This is SHAttered: a page cannot reopen your own files. Drop them here again, or press O.';

const slug = (label: string): string => label.toLowerCase().replaceAll(' ', '-');

async function read(): Promise<void> {
  const [example, step] = location.hash.slice(1).toLowerCase().split('/');
  await openExample(EXAMPLE_NAMES.find((name) => slug(name) === example) ?? 'SHAttered');
  await goToStep(STEP_IDS.find((id) => slug(STEPS[id].label) === step) ?? 'digests');
  if (example === 'own') notify(OWN_FILES_GONE, 'warning');
}

function write(): void {
  const { example = 'own', step } = usePreferences.getState();
  const address = `#${slug(example)}/${slug(STEPS[step].label)}`;
  if (location.hash !== address) history.replaceState(null, '', address);
}

export async function followAddress(): Promise<void> {
  await read();
  write();
  usePreferences.subscribe(write);
  addEventListener('hashchange', () => void read());
}
