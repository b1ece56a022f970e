// The optional parts of the transcript. Each loads, with its styles, when it is first drawn.
import { signal } from '@lit-labs/signals';
import { html, nothing, type CSSResult } from 'lit';
import { chunk } from '../../session/chunk.js';
import { adoptStyles } from '../../ui/adopt-styles.js';
import type { RowContext } from './row-context.js';

const LOADERS = {
  cards: () => import('../cards/cards.js'),
  bulk: () => import('../bulk/bulk-card.js'),
  files: () => import('../composer/file-chips.js'),
  thumbnail: () => import('../composer/thumbnail.js'),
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

function load(name: Name): Promise<void> {
  const keep = (feature: unknown): void => features.set({ ...features.get(), [name]: feature });
  asked.add(name);
  return LOADERS[name]().then(keep, () => keep('failed'));
}

export function loadedCards(): Feature<'cards'> | undefined {
  const { cards } = features.get();
  return cards === 'failed' ? undefined : cards;
}

/** Cards load before they are drawn, so that no call runs unseen. Rejects as any chunk does. */
export const loadCards = chunk(async () => {
  await load('cards');
  if (!loadedCards()) throw new Error("The panel's code failed to load.");
});

/** What `draw` makes of a feature, once it is there. */
export function withFeature<Key extends Name>(
  name: Key,
  { t, panel }: RowContext,
  draw: (feature: Feature<Key>) => unknown,
): unknown {
  const feature = features.get()[name] as Feature<Key> | 'failed' | undefined;
  if (!asked.has(name)) void load(name);
  if (!feature) return nothing;
  if (feature === 'failed') {
    return html`<p class="row note" part="error">
      ${t('fault.chunk_failed')}<button part="button" @click=${() => load(name)}>${t('retry')}</button>
    </p>`;
  }
  adoptStyles(panel.renderRoot as ShadowRoot, feature.styles.styleSheet!);
  return draw(feature);
}
