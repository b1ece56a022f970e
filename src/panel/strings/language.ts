import type { ReactiveController } from 'lit';
import { chunk } from '../../session/chunk.js';
import { isChinese, langOf } from '../../ui/lang.js';
import type { PanelOptions } from '../options.js';
import { CHINESE } from './strings.zh.js';
import { ENGLISH, type Strings, type Translate } from './strings.js';

/** Adds the texts of a feature that has just loaded. */
export function addStrings({ en, zh }: Partial<Record<'en' | 'zh', Partial<Strings>>>): void {
  Object.assign(ENGLISH, en);
  Object.assign(CHINESE, zh);
}

const loadChineseChat = chunk(async () => addStrings({ zh: (await import('./strings.chat.zh.js')).CHAT_STRINGS_ZH }));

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
  #hasChat = false;
  #hasChineseChat = false;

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

  /** Loads the transcript's texts in the panel's language, now and after a switch. Rejects as any chunk does. */
  async loadChatStrings(): Promise<void> {
    this.#hasChat = true;
    if (this.#hasChineseChat || !isChinese(langOf(this.#panel))) return;
    await loadChineseChat();
    this.#hasChineseChat = true;
    this.#base = undefined;
    this.#panel.requestUpdate();
  }

  hostUpdate(): void {
    const base: Partial<Strings> = isChinese(langOf(this.#panel)) ? CHINESE : ENGLISH;
    const own = this.#panel.strings;
    if (base === this.#base && own === this.#own) return;
    // After a switch, the transcript stays in English until its texts are there. If they fail, the next message says so.
    if (this.#hasChat) this.loadChatStrings().catch(() => {});
    this.#base = base;
    this.#own = own;
    this.code = own ? undefined : base === CHINESE ? 'zh-Hans' : 'en';
    this.t = (key, values = {}) =>
      (own?.[key] ?? base[key] ?? (ENGLISH as Partial<Strings>)[key] ?? key).replace(
        /\{(\w+)\}/g,
        (mark, name) => values[name]?.toLocaleString('en') ?? mark,
      );
    this.t.isChinese = base === CHINESE;
  }
}
