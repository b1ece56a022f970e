import { noChange } from 'lit';
import { AsyncDirective, directive, type ElementPart, type PartInfo } from 'lit/async-directive.js';
import { MarkdownView } from '../markdown/markdown-view.js';
import type { PanelOptions } from '../options.js';
import type { Translate } from '../strings/strings.js';

interface ReplyText {
  text: string;
  done: boolean;
  t: Translate;
  panel: PanelOptions;
}

class ReplyTextDirective extends AsyncDirective {
  #view?: MarkdownView;
  #last?: ReplyText & { settings: string };
  readonly #element: HTMLElement;

  constructor(part: PartInfo) {
    super(part);
    this.#element = (part as unknown as ElementPart).element as HTMLElement;
  }

  render(reply: ReplyText): typeof noChange {
    const { text, done, t, panel } = reply;
    const { fences } = panel;
    const imageOrigins = panel.imageOrigins?.match(/[^\s,]+/g) ?? [];
    // Not by the renderers' identity: a host that writes them inline gives new functions at each of its own renders.
    const settings = JSON.stringify([imageOrigins, Object.keys(fences ?? {})]);
    const last = this.#last;
    this.#last = { ...reply, settings };
    if (!this.#view || t !== last?.t || settings !== last.settings) {
      const strings = { copy: t('copy'), copied: t('copied'), code: t('code'), table: t('table'), image: t('image') };
      this.#view?.setConnected(false);
      this.#view = new MarkdownView(this.#element, { panel, imageOrigins, fences, strings });
      this.#view.setConnected(this.isConnected);
    } else if (text === last.text && done === last.done) return noChange;
    this.#view.update(text, done);
    return noChange;
  }

  protected override disconnected(): void {
    this.#view?.setConnected(false);
  }

  protected override reconnected(): void {
    this.#view?.setConnected(true);
  }
}

/** Fills the element that it stands on with Markdown, and changes only what has changed. */
export const replyText = directive(ReplyTextDirective);
