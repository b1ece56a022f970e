import { signal } from '@lit-labs/signals';
import { html, nothing } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { Session } from '../../session/session.js';
import { loadThreadList } from '../chunks.js';
import type { Language } from '../strings/language.js';
import type { ThreadListView } from '../threads/thread-list-view.js';

/** Opens and closes the list of threads, which is shown in place of the transcript and loads at first use. */
export class ThreadList {
  /** Undefined while the list is closed, and null if its code failed to load. */
  readonly #view = signal<ThreadListView | null | undefined>(undefined);
  readonly #session: Session;
  #closings = 0;

  constructor(session: Session) {
    this.#session = session;
  }

  get isOpen(): boolean {
    return this.#view.get() !== undefined;
  }

  async open(): Promise<void> {
    const closings = this.#closings;
    const [code, threads] = await Promise.all([loadThreadList().catch(() => null), this.#session.listThreads()]);
    // By now the key may be another user's.
    if (closings === this.#closings) this.#view.set(code && new code.ThreadListView(this.#session, threads));
  }

  close(): void {
    if (this.#view.get()?.requestClose() === false) return;
    this.#closings++;
    this.#view.set(undefined);
  }

  render(language: Language, thenCompose: (act: () => unknown) => void): unknown {
    const view = this.#view.get();
    const onChoose = (id: string): void =>
      thenCompose(() => {
        this.close();
        void this.#session.openThread(id);
      });
    if (view) return keyed(view, view.render({ language, onChoose }));
    return view === null ? html`<p class="welcome" role="alert">${language.t('fault.chunk_failed')}</p>` : nothing;
  }
}
