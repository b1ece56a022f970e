import { signal } from '@lit-labs/signals';
import { html, nothing, type TemplateResult } from 'lit';
import { icon } from '../../ui/icons.js';

/** The buttons that answer the open question. */
const ANSWERS = '.approval .buttons, .question .buttons, .rewind .buttons';

/** A button that leads to the open question while that is scrolled out of sight. */
export class QuestionMarker {
  readonly #side = signal<'above' | 'below' | undefined>(undefined);
  #observer?: IntersectionObserver;
  #answers?: Element;

  /** Where the question's buttons are, if they are out of sight. */
  get side(): 'above' | 'below' | undefined {
    return this.#side.get();
  }

  get isWatching(): boolean {
    return Boolean(this.#answers);
  }

  /** Call it after each render. */
  watch(root: ParentNode): void {
    const answers = root.querySelector(ANSWERS) ?? undefined;
    if (answers === this.#answers) return;
    this.#answers = answers;
    this.#observer?.disconnect();
    this.#side.set(undefined);
    if (!answers) return;
    const onChange = (entries: IntersectionObserverEntry[]): void => {
      const { intersectionRatio, boundingClientRect: box, rootBounds } = entries.at(-1)!;
      const isAbove = box.top < rootBounds!.top;
      this.#side.set(intersectionRatio >= 0.5 || !box.height ? undefined : isAbove ? 'above' : 'below');
    };
    this.#observer = new IntersectionObserver(onChange, { root: answers.closest('.transcript'), threshold: 0.5 });
    this.#observer.observe(answers);
  }

  render(label: string): TemplateResult | typeof nothing {
    const { side } = this;
    if (!side) return nothing;
    return html`<button class="primary marker ${side}" part="button marker" @click=${this.#reveal}>
      ${icon(side === 'above' ? 'send' : 'down')}${label}
    </button>`;
  }

  /** The card gets the focus, and not its Approve button, which a second Enter would press. */
  readonly #reveal = (): void => {
    const card = this.#answers?.closest<HTMLElement>('.row');
    card?.focus({ preventScroll: true });
    card?.scrollIntoView({ block: 'nearest' });
    this.#answers?.scrollIntoView({ block: 'nearest' });
  };
}
