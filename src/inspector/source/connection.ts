import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { LINK, type PanelLink } from '../../agent/panel-link.js';
import type { Thread } from '../../agent/thread.js';
import type { Trace } from '../../storage/trace.js';
import type { AgentInspector } from '../agent-inspector.js';
import { isChinese, langOf } from '../../ui/lang.js';

type Panel = Element & { [LINK]?: PanelLink; exportTrace?(): Trace | Promise<Trace> };

/** Follows the inspector's panel, which may be defined, attached or replaced at any time, and its thread. */
export class Connection implements ReactiveController {
  panel?: Panel;
  thread?: Thread;
  lang = 'en';
  readonly #host: ReactiveControllerHost & Element & { inspector: AgentInspector };
  readonly #observer = new MutationObserver(() => {
    const panel = this.#find();
    if (panel !== this.panel || panel?.[LINK]?.thread !== this.thread || this.#lang(panel) !== this.lang)
      this.#update();
  });
  readonly #update = (): void => this.#host.requestUpdate();
  #unsubscribe?: () => void;
  #frame = 0;

  constructor(host: ReactiveControllerHost & Element & { inspector: AgentInspector }) {
    this.#host = host;
    host.addController(this);
  }

  get link(): PanelLink | undefined {
    return this.panel?.[LINK];
  }

  hostConnected(): void {
    const { inspector } = this.#host;
    for (const root of [inspector.getRootNode(), inspector.ownerDocument]) {
      this.#observer.observe(root, { subtree: true, childList: true, attributeFilter: ['id', 'lang'] });
    }
    this.#update();
  }

  hostDisconnected(): void {
    this.#observer.disconnect();
    this.#follow(undefined);
  }

  /** Call it before each render. */
  refresh(): void {
    this.#follow(this.#host.isConnected ? this.#find() : undefined);
    this.lang = this.#lang(this.panel);
  }

  #find(): Panel | undefined {
    const { inspector } = this.#host;
    const roots = [inspector.getRootNode(), inspector.ownerDocument] as Partial<Document>[];
    const named = inspector.for ? roots.map((root) => root.getElementById?.(inspector.for!)).find(Boolean) : undefined;
    return inspector.panel ?? named ?? undefined;
  }

  #lang(panel?: Element): string {
    return isChinese(langOf(this.#host.inspector) ?? langOf(panel)) ? 'zh' : 'en';
  }

  #follow(panel: Panel | undefined): void {
    if (panel !== this.panel) {
      this.panel?.removeEventListener('agent-thread', this.#update);
      panel?.addEventListener('agent-thread', this.#update);
      if (panel?.localName.includes('-')) void customElements.whenDefined(panel.localName).then(this.#update);
      this.panel = panel;
    }
    const thread = this.link?.thread;
    if (thread === this.thread) return;
    this.#unsubscribe?.();
    this.thread = thread;
    // However fast events come, one render a frame is enough.
    this.#unsubscribe = thread?.subscribe(() => {
      if (this.#frame) return;
      this.#frame = requestAnimationFrame(() => {
        this.#frame = 0;
        this.#update();
      });
    });
  }
}
