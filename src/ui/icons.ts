import { html, nothing, type TemplateResult } from 'lit';

const RING = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18';

const PATHS = {
  spark: 'M11 4c.7 5 3 7.3 8 8-5 .7-7.3 3-8 8-.7-5-3-7.3-8-8 5-.7 7.3-3 8-8M19 3v4m-2-2h4',
  send: 'M12 19V5m-6 6 6-6 6 6',
  down: 'M12 5v14m-6-6 6 6 6-6',
  stop: 'M8 8h8v8H8z',
  plus: 'M12 5v14M5 12h14',
  close: 'm6 6 12 12M18 6 6 18',
  clock: `${RING}m0 4.5V12l3 2`,
  code: 'm8 7-5 5 5 5m8-10 5 5-5 5M13.5 5l-3 14',
  image:
    'M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2M4 17l5-5 7 8m-2.5-3 3-3 3.5 3M15 9h.01',
  clip: 'M17 7v9a5 5 0 0 1-10 0V6a3.3 3.3 0 0 1 6.6 0v10a1.6 1.6 0 0 1-3.2 0V7',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  copy: 'M9 9h11v11H9zM15 5V4H4v11h1',
  check: 'm5 12.5 4.5 4.5L19 7.5',
  undo: 'M8 5 4 9l4 4M4 9h10a5 5 0 0 1 0 10h-3',
  edit: 'M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5',
  again: 'M19.5 14a7.8 7.8 0 1 1-1.8-7.3L20 9m0-5v5h-5',
  alert: `${RING}m0 5v5m0 3h.01`,
  question: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3q-1 .5-1 1.5m0 3h.01`,
  barred: `${RING}M6 6l12 12`,
  spinner: 'M12 3a9 9 0 1 1-9 9',
  chevron: 'm9 6 6 6-6 6',
  import: 'M12 15V4M7.5 8 12 3.5 16.5 8M4 16v4h16v-4',
  export: 'M12 4v11m-4.5-4 4.5 4.5 4.5-4.5M4 16v4h16v-4',
  follow: 'm6 4.5 6 6 6-6m-12 6 6 6 6-6M5 20h14',
  eye: 'M2 12q4-7 10-7t10 7q-4 7-10 7T2 12m10-3a3 3 0 1 0 0 6 3 3 0 0 0 0-6',
};

export type IconName = keyof typeof PATHS;

export const icon = (name: IconName): TemplateResult =>
  html`<svg class="icon icon-${name}" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]}></path></svg>`;

/** A button with no visible words. */
export const iconButton = (
  name: IconName,
  label: string,
  onClick: (event: Event) => unknown,
  expanded?: boolean,
): TemplateResult =>
  html`<button
    class="quiet square"
    part="button"
    aria-label=${label}
    title=${label}
    aria-expanded=${expanded ?? nothing}
    @click=${onClick}
  >
    ${icon(name)}
  </button>`;
