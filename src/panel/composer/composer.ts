import { signal } from '@lit-labs/signals';
import { html, nothing, type ReactiveController, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { UserMessage } from '../../agent/agent.js';
import { MESSAGE_LIMIT } from '../../agent/limits.js';
import { loadAttachments, loadImages, loadThumbnail } from '../chunks.js';
import { FocusKeeper } from '../../ui/focus-keeper.js';
import { isComposing } from '../../ui/own-events.js';
import { icon, iconButton } from '../../ui/icons.js';
import type { Language } from '../strings/language.js';
import type { PanelOptions } from '../options.js';
import type { Session } from '../../session/session.js';
import type * as Attachments from './attachments.js';
import type { Remark } from './images.js';
import { adoptStyles } from '../../ui/adopt-styles.js';
import type * as Thumbnail from './thumbnail.js';

const IMAGE_TYPES = 'image/png,image/jpeg,image/webp,image/gif';
/** Lines with tabs from the first on, or one long column. */
const CELLS = /^[^\n]*\t[^\n]*\n.|^([^\n]*\n){30}/;

/** A touch keyboard has no Shift+Enter, and covers half of the screen whenever the text box has the focus. */
export const isTouch = (): boolean => matchMedia('(pointer: coarse)').matches;

export interface ComposerOptions {
  session: Session;
  language: Language;
  onSend(message: UserMessage): void;
}

/** The text box, its images and its buttons. */
export class Composer implements ReactiveController {
  readonly #panel: PanelOptions;
  readonly #options: ComposerOptions;
  /** What there is to say of the files that were last attached, in the thread that was open then. */
  readonly #remarks = signal<{ thread: string; list: Remark[] } | undefined>(undefined);
  readonly #attachments = signal<typeof Attachments | undefined>(undefined);
  readonly #thumbnail = signal<typeof Thumbnail | undefined>(undefined);
  /** Files that are still being read. A message waits for them. */
  #reading?: Promise<void>;
  #measured = '';
  /** Whether the user has begun this message. */
  #typing = false;

  constructor(panel: PanelOptions, options: ComposerOptions) {
    (this.#panel = panel).addController(this);
    this.#options = options;
    // Where nothing nearer can take the focus, it comes here, or to the launcher of a window that has closed.
    new FocusKeeper(panel, () => [isTouch() ? '[part~=send]' : '.composer textarea', '.launcher']);
  }

  get #box(): HTMLTextAreaElement | null {
    return this.#panel.renderRoot?.querySelector('.composer textarea');
  }

  /** What the model reads of the attachments counts too. */
  get #length(): number {
    const { draft } = this.#options.session.state;
    return (this.#attachments.get()?.withAttachments(draft) ?? draft.text).length;
  }

  get #takesFiles(): boolean {
    return Boolean(this.#panel.accept) || !this.#panel.noImages;
  }

  focus(options?: FocusOptions): void {
    this.#box?.focus(options);
  }

  hostUpdated(): void {
    const draft = this.#options.session.state.draft.text;
    const box = draft !== this.#measured && this.#box;
    if (!box) return;
    box.style.height = '';
    // A hidden box has no height to read, and is measured once it shows.
    if (draft && !box.scrollHeight) return;
    if (draft) box.style.height = `${box.scrollHeight}px`;
    this.#measured = draft;
  }

  render(): TemplateResult {
    const {
      session,
      language: { t },
    } = this.#options;
    const draft = session.state.draft.text;
    const { images, attachments } = session.state.draft;
    const { accept } = this.#panel;
    if (attachments && !this.#attachments.get())
      void loadAttachments().then(
        (loaded) => this.#attachments.set(loaded),
        () => {},
      );
    const thumbnail = this.#thumbnail.get()?.thumbnail;
    if (images.length && !thumbnail) this.#loadThumbnail().catch(() => {});
    const { busy, queue, thread } = session.state;
    const length = this.#length;
    const tooLong = length > MESSAGE_LIMIT;
    const remarks = this.#remarks.get();
    const problems = remarks?.thread === thread ? [...remarks.list] : [];
    if (tooLong) problems.push(['tooLong', { length, limit: MESSAGE_LIMIT }]);
    const isEmpty = !draft.trim() && !images.length && !attachments;
    const stop = (): void => {
      session.stop();
      if (!isTouch()) this.focus();
    };
    const remove = (index: number): void => {
      session.setDraft({ images: images.toSpliced(index, 1) });
      this.#remarks.set(undefined);
    };

    return html`${
        queue.length
          ? html`<ul class="queue" part="queue" aria-label=${t('queued')} tabindex="0">
              ${queue.map(({ text, attachments }) => html`<li><b>${t('queued')}</b><span dir="auto">${text.slice(0, 200) || attachments?.[0]?.name || t('image')}</span></li>`)}
            </ul>`
          : nothing
      }
      <div class="problems" id="problems" role="alert">
        ${problems.map((problem) => html`<p class=${/^(imagePieces|file.reading)$/.test(problem[0]) ? 'harmless' : ''}>${t(...problem)}</p>`)}
      </div>
      <div class="composer" part="composer">
        ${
          images.length
            ? html`<div class="thumbnails">
                ${images.map((image, index) => html`<span>${thumbnail?.(image, t, images) ?? t('image')}${iconButton('close', t('removeImage', { number: index + 1 }), () => remove(index))}</span>`)}
              </div>`
            : nothing
        }
        ${attachments && this.#attachments.get()?.draftFiles({ panel: this.#panel, session, t })}
        <textarea
          part="input"
          rows="1"
          dir="auto"
          enterkeyhint=${isTouch() ? 'enter' : 'send'}
          aria-label=${t('message')}
          aria-describedby="problems"
          aria-invalid=${tooLong}
          placeholder=${t('placeholder')}
          .value=${live(draft)}
          @input=${this.#onInput}
          @paste=${this.#onPaste}
          @keydown=${this.#onKey}
        ></textarea>
        ${
          !this.#takesFiles
            ? nothing
            : html`<input type="file" hidden multiple accept=${accept || IMAGE_TYPES} @change=${this.#onPick} />
                ${iconButton(accept ? 'clip' : 'image', t(accept ? 'attachFile' : 'attach'), () => this.#panel.renderRoot.querySelector<HTMLElement>('[type=file]')!.click())}`
        }
        ${busy ? html`<button class="square stop" part="button stop" aria-label=${t('stop')} title=${t('stop')} @click=${stop}>${icon('stop')}</button>` : nothing}
        <button
          class="primary square"
          part="button send"
          aria-label=${t('send')}
          title=${t('send')}
          aria-disabled=${isEmpty || tooLong}
          @click=${this.#submit}
        >
          ${icon('send')}
        </button>
      </div>`;
  }

  /** For `dragover` and `drop`, anywhere on the panel. */
  readonly onDrag = (event: DragEvent): void => {
    const isForHost = !this.#takesFiles && this.#panel.contains(event.target as Node);
    if (isForHost || !event.dataTransfer?.types.includes('Files')) return;
    // The page does not hear this event, so it cannot keep the browser from opening the file in its place.
    event.preventDefault();
    if (!this.#takesFiles) event.dataTransfer.dropEffect = 'none';
    else if (event.type === 'drop') this.#attach([...event.dataTransfer.files]);
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    const { key, ctrlKey, metaKey, shiftKey } = event;
    if (isComposing(event)) return;
    if (key !== 'Enter' || shiftKey || (isTouch() && !ctrlKey && !metaKey)) return;
    event.preventDefault();
    void this.#submit();
  };

  readonly #onInput = ({ target }: Event): void => {
    const { session } = this.#options;
    if (!this.#typing) session.preload();
    this.#typing = true;
    session.setDraft({ text: (target as HTMLTextAreaElement).value });
  };

  readonly #onPaste = (event: ClipboardEvent): void => {
    const { files = [], types = [] } = event.clipboardData ?? {};
    const text = event.clipboardData?.getData('text/plain') ?? '';
    const takesTables = /[ct]sv|xls|sheet|excel|separated|\*\/\*/i.test(this.#panel.accept ?? '');
    if (takesTables && CELLS.test(text) && /<table/i.test(event.clipboardData!.getData('text/html'))) {
      event.preventDefault();
      return this.#attach([text]);
    }
    // Office programs put a picture of the selection beside its text, and the text is what was meant.
    if (!this.#takesFiles || !files.length || (types.includes('text/plain') && types.includes('text/html'))) return;
    event.preventDefault();
    this.#attach([...files]);
  };

  readonly #onPick = ({ target }: Event): void => {
    const input = target as HTMLInputElement;
    this.#attach([...input.files!]);
    input.value = '';
  };

  async #loadThumbnail(): Promise<void> {
    const loaded = await loadThumbnail();
    adoptStyles(this.#panel.renderRoot as ShadowRoot, loaded.styles.styleSheet!);
    this.#thumbnail.set(loaded);
  }

  /** A string holds cells from the clipboard. */
  #attach(files: (File | string)[]): void {
    const { session, language } = this.#options;
    const panel = this.#panel;
    const { thread } = session.state;
    const read = async (): Promise<void> => {
      const onReading = (remark: Remark): void => this.#remarks.set({ thread, list: [remark] });
      const rest = panel.accept
        ? await (await loadAttachments()).attachFiles(files, { panel, session, t: language.t, onReading })
        : { images: files as File[], remarks: [] };
      const [{ readImages }] = await Promise.all([loadImages(), rest.images.length && this.#loadThumbnail()]);
      const { images, remarks } = await readImages(rest.images, session.state.draft.images.length);
      if (session.state.thread === thread) session.setDraft({ images: [...session.state.draft.images, ...images] });
      this.#remarks.set({ thread, list: [...rest.remarks, ...remarks] });
    };
    const reading = Promise.resolve(this.#reading)
      .then(read)
      .catch(() => this.#remarks.set({ thread, list: [['fault.chunk_failed']] }))
      .then(() => void (this.#reading === reading && (this.#reading = undefined)));
    this.#reading = reading;
  }

  readonly #submit = async (): Promise<void> => {
    if (this.#reading) await this.#reading;
    const { session, onSend } = this.#options;
    const text = session.state.draft.text;
    const images = [...session.state.draft.images];
    const { attachments } = session.state.draft;
    if (this.#length > MESSAGE_LIMIT || (!text.trim() && !images.length && !attachments)) return;
    this.#typing = false;
    session.setDraft({ text: '', images: [], attachments: [] });
    this.#remarks.set(undefined);
    onSend({ text: text.replace(/^\s*\n|\s+$/g, ''), images, attachments });
  };
}
