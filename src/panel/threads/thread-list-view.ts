import { signal } from '@lit-labs/signals';
import { html, nothing, type TemplateResult } from 'lit';
import { ref } from 'lit/directives/ref.js';
import { repeat } from 'lit/directives/repeat.js';
import type { ThreadMatch } from '../../session/search-threads.js';
import type { Session } from '../../session/session.js';
import { adoptStyles } from '../../ui/adopt-styles.js';
import { iconButton } from '../../ui/icons.js';
import { watchMarkRuns } from '../../ui/mark-runs.js';
import { addStrings, type Language } from '../strings/language.js';
import type { Translate } from '../strings/strings.js';
import { THREAD_STRINGS } from '../strings/strings.threads.js';
import { threadListStyles } from './thread-list.styles.js';

addStrings(THREAD_STRINGS);

/** Milliseconds after a key until the search starts. */
const SEARCH_DELAY = 150;

export interface ListContext {
  language: Language;
  onChoose(id: string): void;
}

/** Lit sets a ref before the element is in the page. */
const selectText = (input?: Element): void => queueMicrotask(() => (input as HTMLInputElement | undefined)?.select());

/** One opening of the list of threads, with its search, and the buttons that rename, export and delete. */
export class ThreadListView {
  readonly #session: Session;
  readonly #found;
  /** The row that is being renamed, or whose deletion waits for a second click. */
  readonly #editing = signal<{ id: string; mode: 'rename' | 'delete' } | undefined>(undefined);
  readonly #status = signal<'searching' | 'exportFailed' | 'fault.chunk_failed' | undefined>(undefined);
  /** The id of the open thread, while the list is deleting it. */
  #leaving?: string;
  #query = '';
  #timer?: ReturnType<typeof setTimeout>;
  #searching?: AbortController;

  constructor(session: Session, threads: ThreadMatch[]) {
    this.#session = session;
    this.#found = signal({ query: '', threads });
  }

  /** Whether the list closes. It stays for the one change of thread that deleting the open thread brings. */
  requestClose(): boolean {
    const stays = this.#leaving && this.#leaving !== this.#session.state.thread;
    this.#leaving = undefined;
    if (stays) void this.#refresh();
    else this.#stopSearch();
    return !stays;
  }

  render(context: ListContext): TemplateResult {
    const { t, code } = context.language;
    const { query, threads } = this.#found.get();
    const status = this.#status.get();
    const dates = new Intl.DateTimeFormat(code, { dateStyle: 'medium', timeStyle: 'short' });
    const count = threads.length;
    const summary = !count ? t(query ? 'noMatches' : 'noThreads') : query && t('matchCount', { count });
    return html`<div
      class="threads"
      part="threads"
      role="group"
      aria-label=${t('threads')}
      tabindex="-1"
      ${ref(this.#attach)}
    >
      <search>
        <input
          type="search"
          part="search"
          dir="auto"
          aria-label=${t('searchThreads')}
          placeholder=${t('searchThreads')}
          @input=${this.#onQuery}
          @compositionend=${this.#onQuery}
          @keydown=${this.#onSearchKey}
        />
      </search>
      <p role="status" class=${status && status !== 'searching' ? 'danger' : count ? '' : 'empty'}>
        ${status ? t(status) : summary}
      </p>
      <ul ?hidden=${!count}>
        ${repeat(
          threads,
          ({ id }) => id,
          (thread) => this.#row(thread, dates, context),
        )}
      </ul>
    </div>`;
  }

  #row(thread: ThreadMatch, dates: Intl.DateTimeFormat, context: ListContext): TemplateResult {
    const { t } = context.language;
    const { id, updated, excerpt } = thread;
    const title = thread.title || t('untitled');
    const editing = this.#editing.get();
    const mode = editing?.id === id ? editing.mode : undefined;
    const opener = html`<button
      class="quiet thread"
      aria-current=${id === this.#session.state.thread}
      @click=${() => context.onChoose(id)}
    >
      <span dir="auto">${title}</span>
      ${excerpt ? html`<small dir="auto">${excerpt}</small>` : nothing}
      <small>${updated ? dates.format(updated) : ''}</small>
    </button>`;
    const buttons =
      mode === 'delete'
        ? html`<button class="danger" part="button" @click=${() => this.#delete(id)}>${t('confirmDelete')}</button>
            ${iconButton('close', t('cancel'), this.#cancel)}`
        : [
            iconButton('edit', t('renameThread', { title }), () => this.#editing.set({ id, mode: 'rename' })),
            iconButton('export', t('exportThread', { title }), () => this.#export(id, context)),
            iconButton('trash', t('deleteThread', { title }), () => this.#editing.set({ id, mode: 'delete' })),
          ];
    return html`<li data-focus=${mode === 'delete' ? '.square' : 'input, .thread'} @keydown=${this.#onRowKey}>
      ${mode === 'rename' ? this.#titleForm(thread, t) : html`${opener}${buttons}`}
    </li>`;
  }

  #titleForm({ id, title }: ThreadMatch, t: Translate): TemplateResult {
    const save = (event: Event): void => {
      event.preventDefault();
      const { value } = (event.target as HTMLFormElement).querySelector('input')!;
      if (value.trim() && value.trim() !== title) void this.#change(this.#session.renameThread(id, value));
      else this.#cancel();
    };
    return html`<form @submit=${save}>
      <input dir="auto" maxlength="200" aria-label=${t('threadTitle')} .value=${title} ${ref(selectText)} />
      <button class="primary" part="button">${t('saveTitle')}</button>
      <button type="button" part="button" @click=${this.#cancel}>${t('cancel')}</button>
    </form>`;
  }

  readonly #attach = (list?: Element): void =>
    queueMicrotask(() => {
      if (!list?.isConnected) return;
      const root = list.getRootNode() as ShadowRoot;
      adoptStyles(root, threadListStyles.styleSheet!);
      watchMarkRuns(root);
    });

  readonly #cancel = (): void => this.#editing.set(undefined);

  /** Escape first ends what the user is in the middle of, and only then closes the list. */
  readonly #onRowKey = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || !this.#editing.get()) return;
    event.stopPropagation();
    if (!event.isComposing) this.#cancel();
  };

  readonly #onSearchKey = (event: KeyboardEvent): void => {
    const input = event.target as HTMLInputElement;
    if (event.key === 'Escape' && input.value) event.stopPropagation();
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === 'Escape' && input.value) {
      input.value = '';
      this.#onQuery(event);
    }
    if (event.key === 'Enter' || event.key === 'ArrowDown') {
      event.preventDefault();
      input.closest('.threads')!.querySelector<HTMLElement>('.thread')?.focus();
    }
  };

  /** Pinyin that is still being composed is not the query yet. */
  readonly #onQuery = (event: Event): void => {
    if ((event as InputEvent).isComposing) return;
    this.#query = (event.target as HTMLInputElement).value.trim();
    this.#stopSearch();
    this.#status.set(this.#query ? 'searching' : undefined);
    this.#timer = setTimeout(() => void this.#refresh(), SEARCH_DELAY);
  };

  #stopSearch(): void {
    clearTimeout(this.#timer);
    this.#searching?.abort();
  }

  async #refresh(): Promise<void> {
    this.#stopSearch();
    const { signal } = (this.#searching = new AbortController());
    const query = this.#query;
    const session = this.#session;
    const threads = await (query ? session.searchThreads(query, { signal }) : session.listThreads()).catch(() => {});
    if (signal.aborted) return;
    if (threads) this.#found.set({ query, threads });
    this.#status.set(threads ? undefined : 'fault.chunk_failed');
  }

  /** A failure is shown as the session's notice, and leaves what the user typed. */
  async #change(work: Promise<void>): Promise<void> {
    const editing = this.#editing.get();
    const hasWorked = await work.then(
      () => true,
      () => false,
    );
    if (hasWorked) await this.#refresh();
    if (hasWorked && editing === this.#editing.get()) this.#cancel();
  }

  async #delete(id: string): Promise<void> {
    this.#leaving = id === this.#session.state.thread ? id : undefined;
    await this.#change(this.#session.deleteThreads([id]).finally(() => (this.#leaving = undefined)));
  }

  async #export(id: string, { language }: ListContext): Promise<void> {
    try {
      const [{ saveMarkdown }, thread] = await Promise.all([
        import('./thread-markdown.js'),
        this.#session.exportThread(id),
        language.loadChatStrings(),
      ]);
      await saveMarkdown(thread, language.t);
      this.#status.set(undefined);
    } catch (error) {
      console.error(error);
      this.#status.set('exportFailed');
    }
  }
}
