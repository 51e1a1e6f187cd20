import type { ReactElement } from 'react';
import icon from '../../assets/icon.svg';
import { VIEW_IDS, VIEW_TITLES } from '../../engine/api/desktop.ts';
import { showView, useNavigation } from './navigation.ts';
import { useShortcuts } from './shortcuts.ts';
import { VIEWS } from './views.ts';

const NUMBER_KEYS = Object.fromEntries(
  VIEW_IDS.map((id, index) => [index + 1, () => showView(id)]),
);

export function Rail(): ReactElement {
  const { view } = useNavigation();
  useShortcuts(NUMBER_KEYS);
  return (
    <nav className="rail column" aria-label="Views">
      <img src={icon} alt="sha1scope" />
      {VIEW_IDS.map((id, index) => {
        const { icon: Icon } = VIEWS[id];
        return (
          <button
            key={id}
            type="button"
            className="column muted"
            aria-current={id === view ? 'page' : undefined}
            aria-keyshortcuts={String(index + 1)}
            onClick={() => showView(id)}
          >
            <Icon aria-hidden />
            {VIEW_TITLES[id]}
            <span aria-hidden>{index + 1}</span>
          </button>
        );
      })}
    </nav>
  );
}
