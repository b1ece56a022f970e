import { html, nothing } from 'lit';

const PATHS = {
  import: 'M8 10V2.5M5 5.25l3-3 3 3M2.5 10.5v3h11v-3',
  export: 'M8 2.5V10M5 7.25l3 3 3-3M2.5 10.5v3h11v-3',
  follow: 'M4 3l4 4 4-4M4 7l4 4 4-4M3.5 13.5h9',
  close: 'M4 4l8 8M12 4l-8 8',
};

export const toolbarButton = (
  icon: keyof typeof PATHS,
  label: string,
  press: () => unknown,
  pressed?: boolean,
): unknown =>
  html`<button class="icon" title=${label} aria-label=${label} aria-pressed=${pressed ?? nothing} @click=${press}>
    <svg viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[icon]} /></svg>
  </button>`;
