import type { ReactiveController } from 'lit';
import { isChinese, langOf } from '../../ui/lang.js';
import type { PanelOptions } from '../options.js';
import { CHINESE } from './strings.zh.js';
import { ENGLISH, type Strings, type Translate } from './strings.js';

/** Adds the texts of a feature that has just loaded. */
export function addStrings({ en, zh }: Record<'en' | 'zh', Partial<Strings>>): void {
  Object.assign(ENGLISH, en);
  Object.assign(CHINESE, zh);
}

/** Gives the panel its texts, and follows a page that switches language. */
export class Language implements ReactiveController {
  /** A new function whenever the texts change. */
  t!: Translate;
  /** The language that the texts are in. Undefined when the host has its own. */
  code?: 'en' | 'zh-Hans';
  readonly #panel: PanelOptions;
  #observer?: MutationObserver;
  #base?: Partial<Strings>;
  #own?: Partial<Strings>;

  constructor(panel: PanelOptions) {
    (this.#panel = panel).addController(this);
  }

  hostConnected(): void {
    this.#observer = new MutationObserver(() => this.#panel.requestUpdate());
    for (const element of [this.#panel, this.#panel.ownerDocument.documentElement]) {
      this.#observer.observe(element, { attributeFilter: ['lang'] });
    }
  }

  hostDisconnected(): void {
    this.#observer?.disconnect();
  }

  hostUpdate(): void {
    const base: Partial<Strings> = isChinese(langOf(this.#panel)) ? CHINESE : ENGLISH;
    const own = this.#panel.strings;
    if (base === this.#base && own === this.#own) return;
    this.#base = base;
    this.#own = own;
    this.code = own ? undefined : base === CHINESE ? 'zh-Hans' : 'en';
    this.t = (key, values = {}) =>
      (own?.[key] ?? base[key] ?? key).replace(
        /\{(\w+)\}/g,
        (mark, name) => values[name]?.toLocaleString('en') ?? mark,
      );
    this.t.isChinese = base === CHINESE;
  }
}
