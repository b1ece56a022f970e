import { html, LitElement, nothing } from 'lit';
import type { ReceiptEvent } from '../../calls/call-events.js';
import { messageOf } from '../../util/json.js';
import { define } from '../parts/define.js';
import { badge, note, pretty, tree, type Context } from '../parts/parts.js';
import { sampleOf } from './ports.js';
import { receiptStatus, rowStatus } from '../timeline/row-facts.js';

/** Runs one action with a typed input, and shows its receipt. */
class ActionForm extends LitElement {
  static override properties = { action: {}, context: {}, busy: { state: true }, ending: { state: true } };

  action = '';
  schema: unknown;
  context!: Context;
  call!: (input: unknown) => Promise<ReceiptEvent | undefined>;
  private busy = false;
  /** A receipt, or why there is none. */
  private ending?: ReceiptEvent | string;

  override createRenderRoot(): HTMLElement {
    return this;
  }

  override firstUpdated(): void {
    const field = this.querySelector('textarea')!;
    field.value = pretty(sampleOf(this.schema) ?? {});
    field.rows = Math.min(10, field.value.split('\n').length);
  }

  override render(): unknown {
    const { t } = this.context;
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      void this.#run();
    };
    return html`<textarea
        aria-label=${t('input', { action: this.action })}
        spellcheck="false"
        autocapitalize="off"
        @keydown=${onKey}
      ></textarea>
      <div class="submit">
        <button class="primary" aria-disabled=${this.busy} @click=${this.#run}>${t('runAction')}</button>
        <span class="muted">${t('runHelp')}</span>
      </div>
      <div role="status">${this.busy ? this.#progress() : this.#ending()}</div>`;
  }

  #progress(): unknown {
    const { t, timeline } = this.context;
    const row = [...timeline.calls.values()].findLast(
      ({ record }) => record.source === 'inspector' && record.subject?.name === this.action && !record.end,
    );
    return html`<div class="submit">${badge(row ? rowStatus(row, t) : { text: t('queued'), tone: 'busy' })}</div>`;
  }

  #ending(): unknown {
    const { ending, context } = this;
    if (!ending) return nothing;
    if (typeof ending === 'string') return note('bad', ending);
    const row = context.timeline.sync().calls.get(ending.call);
    const { receipt, reason } = row?.record.lateEnd ?? ending;
    const more = ending.data.issues ?? receipt.result;
    return html`<div class="submit">
        ${badge(receiptStatus(receipt))} ${reason}
        ${row ? html`<button class="link" @click=${() => context.open(row)}>${context.t('openCall')}</button>` : nothing}
      </div>
      ${more === undefined ? nothing : tree(context.t('result'), more, context)}`;
  }

  async #run(): Promise<void> {
    if (this.busy) return;
    const { t } = this.context;
    let input: unknown;
    try {
      input = JSON.parse(this.querySelector('textarea')!.value.trim() || '{}');
    } catch (error) {
      this.ending = t('notJson', { detail: messageOf(error) });
      return;
    }
    this.busy = true;
    this.ending = (await this.call(input).catch(messageOf)) ?? t('notRun');
    this.busy = false;
  }
}

define('agent-inspector-form', ActionForm);
