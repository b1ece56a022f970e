// The optional parts of the transcript. Each loads, with its styles, when it is first drawn.
import { signal } from '@lit-labs/signals';
import { html, nothing, type CSSResult } from 'lit';
import { adoptStyles } from '../../ui/adopt-styles.js';
import type { RowContext } from './row-context.js';

const LOADERS = {
  bulk: () => import('../bulk/bulk-card.js'),
  files: () => import('../composer/file-chips.js'),
  question: () => import('../question/question-card.js'),
  rewind: () => import('../rewind/rewind-views.js'),
  followUps: () => import('./follow-up-list.js'),
  feedback: () => import('./feedback-buttons.js'),
};

type Name = keyof typeof LOADERS;
type Feature<Key extends Name> = Awaited<ReturnType<(typeof LOADERS)[Key]>> & { styles: CSSResult };

const asked = new Set<Name>();

/** A new object whenever a feature has loaded, or has failed to. */
export const features = signal<{ [Key in Name]?: Feature<Key> | 'failed' }>({});

function load(name: Name): void {
  const keep = (feature: unknown): void => features.set({ ...features.get(), [name]: feature });
  asked.add(name);
  LOADERS[name]().then(keep, () => keep('failed'));
}

/** What `draw` makes of a feature, once it is there. */
export function withFeature<Key extends Name>(
  name: Key,
  { t, panel }: RowContext,
  draw: (feature: Feature<Key>) => unknown,
): unknown {
  const feature = features.get()[name] as Feature<Key> | 'failed' | undefined;
  if (!asked.has(name)) load(name);
  if (!feature) return nothing;
  if (feature === 'failed') {
    return html`<p class="row note" part="error">
      ${t('fault.chunk_failed')}<button part="button" @click=${() => load(name)}>${t('retry')}</button>
    </p>`;
  }
  adoptStyles(panel.renderRoot as ShadowRoot, feature.styles.styleSheet!);
  return draw(feature);
}
