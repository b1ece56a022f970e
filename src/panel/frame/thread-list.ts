import { signal } from '@lit-labs/signals';
import { html, nothing, type TemplateResult } from 'lit';
import type { ThreadSummary } from '../../storage/thread-store.js';
import { iconButton } from '../../ui/icons.js';
import type { Language } from '../strings/language.js';
import type { Session } from '../../session/session.js';

/** The stored threads, shown in place of the transcript. */
export class ThreadList {
  /** Undefined while the list is closed. */
  readonly #threads = signal<ThreadSummary[] | undefined>(undefined);
  /** The thread whose deletion waits for a second click. */
  readonly #doomed = signal<string | undefined>(undefined);
  readonly #session: Session;
  #closings = 0;

  constructor(session: Session) {
    this.#session = session;
  }

  get isOpen(): boolean {
    return Boolean(this.#threads.get());
  }

  async open(): Promise<void> {
    this.#doomed.set(undefined);
    const closings = this.#closings;
    const threads = await this.#session.listThreads();
    // By now the key may be another user's.
    if (closings === this.#closings) this.#threads.set(threads);
  }

  close(): void {
    this.#closings++;
    this.#threads.set(undefined);
  }

  render({ t, code }: Language, thenCompose: (act: () => unknown) => void): TemplateResult | typeof nothing {
    const threads = this.#threads.get();
    if (!threads) return nothing;
    const session = this.#session;
    const dates = new Intl.DateTimeFormat(code, { dateStyle: 'medium', timeStyle: 'short' });
    /** Each of these buttons removes itself. */
    const inList =
      (act: () => unknown) =>
      ({ target }: Event) => {
        (target as Element).closest<HTMLElement>('.threads')!.focus();
        act();
      };
    const choose = (id: string): void => {
      this.close();
      void session.openThread(id);
    };
    const remove = async (id: string): Promise<void> => {
      // A failure is shown as the session's notice.
      await session.deleteThreads([id]).catch(() => {});
      await this.open();
    };

    const item = ({ id, title: given, updated }: ThreadSummary): TemplateResult => {
      const title = given || t('untitled');
      return html`<li>
        <button
          class="quiet thread"
          aria-current=${id === session.state.thread}
          @click=${() => thenCompose(() => choose(id))}
        >
          <span dir="auto">${title}</span><small>${updated ? dates.format(updated) : ''}</small>
        </button>
        ${
          id === this.#doomed.get()
            ? html`<button class="danger" part="button" @click=${inList(() => remove(id))}>
                  ${t('confirmDelete')}
                </button>
                ${iconButton(
                  'close',
                  t('cancel'),
                  inList(() => this.#doomed.set(undefined)),
                )}`
            : iconButton(
                'trash',
                t('deleteThread', { title }),
                inList(() => this.#doomed.set(id)),
              )
        }
      </li>`;
    };
    return html`<div class="threads" part="threads" role="group" aria-label=${t('threads')} tabindex="-1">
      ${
        threads.length
          ? html`<ul>
              ${threads.map(item)}
            </ul>`
          : html`<p>${t('noThreads')}</p>`
      }
    </div>`;
  }
}
