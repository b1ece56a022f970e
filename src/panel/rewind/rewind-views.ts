// The editor of a sent message, and the question that lists what a rewind undoes.
import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { ref } from 'lit/directives/ref.js';
import { MESSAGE_LIMIT } from '../../agent/limits.js';
import type { RewindQuestion } from '../../agent/questions.js';
import type { CallPart } from '../../session/call-part.js';
import type { Message } from '../../session/state.js';
import { icon } from '../../ui/icons.js';
import { callTitle, wordingOf } from '../cards/call-words.js';
import { brief } from '../cards/values.js';
import { layoutOf } from '../frame/shape.js';
import type { Translate } from '../strings/strings.js';
import { announce } from '../transcript/announcer.js';
import { isComposing } from '../../ui/own-events.js';
import type { RowContext } from '../transcript/row-context.js';

export { rewindStyles as styles } from './rewind.styles.js';

const INPUT_LENGTH = 100;

const seen = new WeakSet<Element>();

/** Calls `act` once for an element, when it is on the page. */
const onShown = (act: (element: HTMLElement) => void): unknown =>
  ref((element) => {
    if (!element || seen.has(element)) return;
    seen.add(element);
    queueMicrotask(() => act(element as HTMLElement));
  });

function fitHeight(box: HTMLElement): void {
  box.style.height = '';
  box.style.height = `${box.scrollHeight}px`;
}

/** It stays open until the message is dropped, so that the text outlasts a rewind that the user cancels. */
export function editorView({ id, parts }: Message, context: RowContext, onClose: () => void): TemplateResult {
  const { t, session, thenCompose } = context;
  const { busy } = session.state;
  const sent = parts.find((part) => part.type === 'text')?.text ?? '';
  const hasFiles = parts.some(({ type }) => type !== 'text');

  function submit(form: HTMLFormElement): void {
    const box = form.querySelector('textarea')!;
    const text = box.value.replace(/^\s*\n|\s+$/g, '');
    const isTooLong = text.length > MESSAGE_LIMIT;
    form.querySelector('.form-problem')!.textContent = isTooLong
      ? t('tooLong', { length: text.length, limit: MESSAGE_LIMIT })
      : '';
    if (isTooLong || (!text && !hasFiles)) box.focus();
    else if (!session.state.busy) thenCompose(() => session.edit(id, text));
  }
  function cancel(form: HTMLFormElement): void {
    const row = form.closest('.row')!;
    session.noteTyped(id, '');
    onClose();
    void context.panel.updateComplete.then(() => row.querySelector<HTMLElement>('.edit')?.focus());
  }
  function onKey(event: KeyboardEvent): void {
    const form = event.currentTarget as HTMLFormElement;
    if (isComposing(event)) return;
    if (event.key === 'Escape') {
      event.stopPropagation();
      event.preventDefault();
      cancel(form);
    }
    // On a touch screen, Enter starts a new line.
    const sends = event.key === 'Enter' && !event.shiftKey && !matchMedia('(pointer: coarse)').matches;
    if (!sends || !(event.target instanceof HTMLTextAreaElement)) return;
    event.preventDefault();
    submit(form);
  }
  function open(element: HTMLElement): void {
    const box = element as HTMLTextAreaElement;
    box.value = sent;
    fitHeight(box);
    box.focus();
  }
  function onInput({ target }: Event): void {
    const box = target as HTMLTextAreaElement;
    session.noteTyped(id, box.value === sent ? '' : box.value);
    fitHeight(box);
  }
  const formOf = ({ currentTarget }: Event): HTMLFormElement => (currentTarget as HTMLButtonElement).form!;

  return html`<form class="editor" part="editor" @keydown=${onKey}>
    <textarea rows="1" dir="auto" aria-label=${t('message')} @input=${onInput} ${onShown(open)}></textarea>
    <p class="form-problem" role="alert"></p>
    <div class="buttons">
      <button type="button" part="button" ?disabled=${busy} @click=${(event: Event) => cancel(formOf(event))}>
        ${t('cancel')}
      </button>
      <button
        type="button"
        class="primary"
        part="button"
        ?disabled=${busy}
        @click=${(event: Event) => submit(formOf(event))}
      >
        ${t('send')}
      </button>
    </div>
  </form>`;
}

/** Enough of a call's input to tell it from the others. */
function briefInput({ subject, summary, subjectName, input = {} }: CallPart, t: Translate): string {
  const values = Object.values(typeof input === 'object' ? (input ?? {}) : { input });
  const text = summary ?? subjectName ?? values.map((value) => brief(value, wordingOf(subject, t))).join(', ');
  return text.length > INPUT_LENGTH ? `${text.slice(0, INPUT_LENGTH)}…` : text;
}

export function rewindView({ id, undo, remaining }: RewindQuestion, context: RowContext): unknown {
  const { t, session, panel, thenCompose } = context;
  const root = panel.renderRoot as ShadowRoot;
  const parts = session.state.messages.flatMap(({ parts }) => parts).filter((part) => part.type === 'call');
  const calls = new Map(parts.map((part) => [part.id, part]));

  const item = (call?: CallPart): unknown =>
    call &&
    html`<li>
      <bdi>${callTitle(call.subject, t)}</bdi>
      <span class="muted" dir="auto"
        >${[briefInput(call, t), call.status !== 'done' && t(`call.${call.status}`)].filter(Boolean).join(' · ')}</span
      >
    </li>`;
  const list = (kind: 'undo' | 'remaining', ids: readonly string[]): unknown =>
    ids.length
      ? html`<p class="rewind-${kind}">${icon(kind === 'undo' ? 'undo' : 'alert')}${t(`rewind.${kind}`)}</p>
          <ul aria-label=${t(`rewind.${kind}`)}>
            ${ids.map((call) => item(calls.get(call)))}
          </ul>`
      : nothing;

  // The card takes the focus and not its button, so that the Enter which sent the edit cannot confirm it too.
  function show(card: HTMLElement): void {
    if (layoutOf(panel) !== 'inline') panel.open = true;
    if (root.activeElement) card.focus({ preventScroll: true });
    card.scrollIntoView({ block: 'nearest' });
    announce(root.querySelector('.live'), card.innerText);
  }
  function cancel(): void {
    const editor = root.querySelector<HTMLElement>('.editor textarea');
    thenCompose(() => session.answer(id, false));
    editor?.focus();
  }
  function onKey(event: KeyboardEvent): void {
    if (event.key !== 'Escape') return;
    event.stopPropagation();
    event.preventDefault();
    cancel();
  }
  const confirm = (event: MouseEvent): unknown => event.detail < 2 && thenCompose(() => session.answer(id, true));

  return keyed(
    id,
    html`<div
      class="row card rewind"
      part="rewind"
      data-status="approval"
      role="group"
      aria-label=${t('rewind.ask')}
      tabindex="-1"
      @keydown=${onKey}
      ${onShown(show)}
    >
      <b>${t('rewind.ask')}</b>
      ${list('undo', undo)} ${list('remaining', remaining)}
      <div class="buttons">
        <button class="primary" part="button" @click=${confirm}>
          ${t(undo.length ? 'rewind.undoAndSend' : 'rewind.sendAnyway')}
        </button>
        <button part="button" @click=${cancel}>${t('cancel')}</button>
      </div>
    </div>`,
  );
}
