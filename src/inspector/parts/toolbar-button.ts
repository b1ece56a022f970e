import { html, nothing } from 'lit';
import { icon, type IconName } from '../../ui/icons.js';

export const toolbarButton = (name: IconName, label: string, press: () => unknown, pressed?: boolean): unknown =>
  html`<button class="tool" title=${label} aria-label=${label} aria-pressed=${pressed ?? nothing} @click=${press}>
    ${icon(name)}
  </button>`;
