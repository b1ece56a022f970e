import { html, LitElement, nothing, type PropertyValues } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { InspectorOptions } from '../source/inspector-options.js';
import { SourceConnection } from '../source/connection.js';
import { define } from '../parts/define.js';
import type { Side } from '../details/detail-view.js';
import { detailStyles } from '../details/detail.styles.js';
import { FocusKeeper } from '../../ui/focus-keeper.js';
import { watchMarkRuns } from '../../ui/mark-runs.js';
import { emptyView, notices, totalsView } from './frame-parts.js';
import { toolbarButton } from '../parts/toolbar-button.js';
import { inspectorStyles } from './inspector.styles.js';
import { jsonStyles } from '../parts/json.styles.js';
import { copyText } from '../../ui/clipboard.js';
import { Keys } from './keys.js';
import { listStyles } from '../list/list.styles.js';
import { revealMark } from '../parts/highlight.js';
import { logPane, paneView, portsPane, type Pane, type Tab } from './panes.js';
import { tabs, type Context } from '../parts/parts.js';
import { FILTERS, Search, type Filter } from '../timeline/search.js';
import { LogSource } from '../source/source.js';
import { count, translator, type InspectorTranslate } from '../strings/strings.js';
import { themeStyles } from './theme.styles.js';
import type { TimelineRow } from '../timeline/timeline.js';

/** Milliseconds between renders during a run, and between runs: pending work and a port's state move with no event. */
const RUNNING_TICK = 100;
const IDLE_TICK = 1000;

const FILTERS_OF: Record<Tab, readonly Filter[]> = {
  timeline: FILTERS,
  calls: ['all', 'writes', 'problems'],
  ports: ['all', 'problems'],
};

const STATE = { state: true };

class InspectorView extends LitElement {
  static override styles = [themeStyles, inspectorStyles, listStyles, detailStyles, jsonStyles];
  static override properties = {
    // The same element is passed again whenever one of its properties has changed.
    inspector: { hasChanged: () => true },
    tab: STATE,
    side: STATE,
    search: STATE,
    filter: STATE,
    picked: STATE,
    copying: STATE,
  };

  inspector!: InspectorOptions;
  private tab: Tab = 'timeline';
  private side: Side = 'request';
  private search = new Search('');
  private filter: Filter = 'all';
  /** The user's row in each tab. Without one, the view follows the latest. */
  private picked: Partial<Record<Tab, unknown>> = {};
  /** The last copy. If it did not reach the clipboard, its text is offered in a field. */
  private copying?: { text?: string };
  readonly #connection: SourceConnection = new SourceConnection(this);
  readonly #source = new LogSource(this, this.#connection);
  #t!: InspectorTranslate;
  #lang?: string;
  #tick?: ReturnType<typeof setTimeout>;

  constructor() {
    super();
    new Keys(this, (key, field) => this.#shortcut(key, field));
    new FocusKeeper(this, () => ['.frame']);
  }

  override willUpdate(changed: PropertyValues<this>): void {
    const { timeline } = this.#source;
    this.#connection.refresh();
    this.#source.refresh(this.inspector.trace);
    if (timeline !== this.#source.timeline) this.picked = {};
    // Trees take a new function for new texts, and would render again at every tick.
    const { lang } = this.#connection;
    if (lang !== this.#lang || changed.has('inspector')) this.#t = translator(lang, this.inspector.strings);
    this.#lang = lang;
  }

  override firstUpdated(): void {
    watchMarkRuns(this.renderRoot);
    if (this.inspector.closable) this.#focus('[role=tab]');
  }

  override updated(changed: PropertyValues): void {
    const detail = this.renderRoot.querySelector('#detail');
    const isOther = ['search', 'filter', 'tab', 'side', 'picked'].some((name) => changed.has(name));
    // Trees render after this. Details that are in use stay where they are.
    if (isOther && !detail?.querySelector(':focus')) requestAnimationFrame(() => revealMark(detail));
    clearTimeout(this.#tick);
    const { session, timeline } = this.#source;
    if (!session || !this.isConnected) return;
    const isRunning = timeline.run && this.tab !== 'ports';
    this.#tick = setTimeout(() => this.requestUpdate(), isRunning ? RUNNING_TICK : IDLE_TICK);
  }

  override render(): unknown {
    const { tab } = this;
    const pane = this.#pane();
    const selection = {
      picked: this.picked[tab],
      pick: (key: unknown) => this.#pick(key),
      focusDetail: () => this.#focus('#detail'),
    };
    return html`<div
      class="frame"
      role="group"
      lang=${this.#connection.lang === 'zh' ? 'zh-Hans' : 'en'}
      aria-label=${this.#t('inspector')}
      tabindex="-1"
      @dragover=${this.#onDrag}
      @drop=${this.#onDrag}
    >
      ${this.#toolbar()}${notices(this.#source, { canGoBack: Boolean(this.#connection.session), uncopied: this.copying?.text, dismiss: (act) => this.#dismiss(act) }, this.#t)}${this.#filters(pane)}
      <div id="pane" role="tabpanel" aria-labelledby="pane-${tab}">
        ${pane.keys.length ? keyed(this.#listKey(), paneView(tab, pane, selection, this.#t)) : this.#empty(pane)}
      </div>
      ${totalsView(this.#source.timeline, pane.matches, this.#t)}
      <span class="unseen" role="status"
        >${keyed(this.copying, this.copying && !this.copying.text ? html`<span>${this.#t('copied')}</span>` : nothing)}</span
      >
    </div>`;
  }

  /** Another tab or another thread starts with a new list, and with nothing unfolded. */
  #listKey(): string {
    return `${this.tab} ${this.#source.count}`;
  }

  #pane(): Pane {
    const { tab, search, filter } = this;
    const source = this.#source;
    const context: Context = {
      t: this.#t,
      pattern: search.pattern,
      timeline: source.timeline,
      now: source.now,
      open: (row) => this.#open(row),
      redacted: (value) => source.redacted(value),
      copy: (text) => this.#copy(text),
    };
    const options = {
      context,
      search,
      filter,
      sides: { current: this.side, choose: (side: Side) => (this.side = side) },
    };
    return tab === 'ports' ? portsPane(source.ports, options, source.session) : logPane(tab, options);
  }

  #toolbar(): unknown {
    const t = this.#t;
    const source = this.#source;
    const { size } = source.timeline.calls;
    const labels: [Tab, unknown][] = [
      ['timeline', t('timeline')],
      ['calls', html`${t('calls')}${size ? html` <span class="count">${count(size)}</span>` : nothing}`],
      ['ports', t('ports')],
    ];
    const onFile = ({ target }: { target: HTMLInputElement }): void => {
      if (target.files?.[0]) void source.import(target.files[0]);
      target.value = '';
    };
    return html`<div class="toolbar">
      ${tabs('pane', labels, this.tab, (tab) => this.#choose(tab))}
      <input type="file" accept=".json,application/json" hidden @change=${onFile} />
      ${toolbarButton('import', t('import'), () => this.#browse())}
      ${source.opened || source.session ? toolbarButton('export', t('export'), () => source.export()) : nothing}
      ${this.inspector.closable ? toolbarButton('close', t('close'), () => this.#close()) : nothing}
    </div>`;
  }

  #filters(pane: Pane): unknown {
    const t = this.#t;
    const isFollowing = this.picked[this.tab] === undefined;
    const onInput = ({ target }: { target: HTMLInputElement }): unknown => (this.search = new Search(target.value));
    const chip = (filter: Filter): unknown =>
      html`<button aria-pressed=${filter === this.filter} @click=${() => (this.filter = filter)}>${t(filter)}</button>`;
    const follow = (): void => this.#pick(isFollowing ? pane.latest : undefined);
    return html`<div class="filters">
      <input
        type="search"
        spellcheck="false"
        aria-label=${t('search')}
        placeholder=${t('searchHint')}
        .value=${this.search.query}
        @input=${onInput}
      />
      <div class="chips" role="group" aria-label=${t('filter')}>${FILTERS_OF[this.tab].map(chip)}</div>
      ${this.#source.session && this.tab !== 'ports' ? toolbarButton('follow', t('follow'), follow, isFollowing) : nothing}
    </div>`;
  }

  #empty({ matches }: Pane): unknown {
    const t = this.#t;
    const { opened, session } = this.#source;
    if (!opened && !session) {
      const id = this.inspector.for;
      const help = id ? t('noPanelHelp', { id }) : t('noSourceHelp');
      return emptyView(t('noSource'), help, [t('import'), () => this.#browse()]);
    }
    if (matches === 0)
      return emptyView(t('noMatches'), '', [t('clearFilters'), () => this.#dismiss(() => this.#clear())]);
    if (this.tab === 'ports') return emptyView(t('noPorts'), session ? t('noPortsHelp') : '');
    return emptyView(t(this.tab === 'calls' ? 'noCalls' : 'noEvents'), session ? t('noEventsHelp') : '');
  }

  #choose(tab: Tab): void {
    this.tab = tab;
    if (!FILTERS_OF[tab].includes(this.filter)) this.filter = 'all';
  }

  #pick(key: unknown): void {
    this.picked = { ...this.picked, [this.tab]: key };
  }

  /** Goes to a row from a link, wherever the tab, the search or the filter would hide it. */
  #open(row: TimelineRow): void {
    if (row.kind !== 'call' || this.tab === 'ports') this.#choose(row.kind === 'call' ? 'calls' : 'timeline');
    if (!this.#pane().keys.includes(row)) this.#clear();
    this.#pick(row);
    void this.updateComplete.then(() => this.#focus('#detail'));
  }

  #clear(): void {
    this.search = new Search('');
    this.filter = 'all';
  }

  #dismiss(act?: () => void): void {
    this.copying = undefined;
    act?.();
  }

  #focus(selector: string): void {
    this.renderRoot.querySelector<HTMLElement>(selector)?.focus();
  }

  #browse(): void {
    this.renderRoot.querySelector<HTMLElement>('[type=file]')!.click();
  }

  #close(): void {
    this.inspector.dispatchEvent(new Event('agent-inspector-close', { bubbles: true, composed: true }));
  }

  async #copy(text: string): Promise<boolean> {
    const copied = await copyText(text, this.renderRoot.lastElementChild!);
    this.copying = copied ? {} : { text };
    if (!copied) {
      await this.updateComplete;
      this.#focus('.notice textarea');
    }
    return copied;
  }

  #shortcut(key: string, field?: Element): (() => void) | undefined {
    const inSearch = field?.matches('[type=search]');
    if (key === 'Escape' && inSearch && this.search.query) return () => (this.search = new Search(''));
    if (key === 'Escape' && field?.matches('agent-inspector-form *')) return () => this.#focus('#detail');
    if (key === 'Escape' && this.inspector.closable) return () => this.#close();
    if (key === '/' && !field) return () => this.#focus('[type=search]');
    if (inSearch && (key === 'Enter' || key === 'ArrowDown')) return () => this.#focus('[role=listbox]');
  }

  #onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    const file = event.type === 'drop' && event.dataTransfer.files[0];
    if (file) void this.#source.import(file);
  }
}

define('agent-inspector-view', InspectorView);

export const view = (inspector: InspectorOptions): unknown =>
  html`<agent-inspector-view .inspector=${inspector}></agent-inspector-view>`;
