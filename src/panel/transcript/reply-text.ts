import { noChange } from 'lit';
import { Directive, directive, type ElementPart, type PartInfo } from 'lit/directive.js';
import { MarkdownView } from '../markdown/markdown-view.js';
import type { Translate } from '../strings/strings.js';

interface ReplyText {
  text: string;
  done: boolean;
  t: Translate;
  /** Separated by spaces or commas. */
  imageOrigins: string;
}

class ReplyTextDirective extends Directive {
  #view?: MarkdownView;
  #last?: ReplyText;
  readonly #element: HTMLElement;

  constructor(part: PartInfo) {
    super(part);
    this.#element = (part as unknown as ElementPart).element as HTMLElement;
  }

  render(reply: ReplyText): typeof noChange {
    const { text, done, t, imageOrigins } = reply;
    const last = this.#last;
    this.#last = reply;
    if (!this.#view || t !== last?.t || imageOrigins !== last.imageOrigins) {
      const strings = { copy: t('copy'), copied: t('copied'), code: t('code'), table: t('table'), image: t('image') };
      this.#view = new MarkdownView(this.#element, { imageOrigins: imageOrigins.match(/[^\s,]+/g) ?? [], strings });
    } else if (text === last.text && done === last.done) return noChange;
    this.#view.update(text, done);
    return noChange;
  }
}

/** Fills the element that it stands on with Markdown, and changes only what has changed. */
export const replyText = directive(ReplyTextDirective);
