import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { Session } from '../../session/session.js';
import { isChinese, langOf } from '../../ui/lang.js';
import type { InspectorOptions } from './inspector-options.js';

type Panel = Element & { session?: Session };
type Host = ReactiveControllerHost & Element & { inspector: InspectorOptions };

/** Follows the inspector's session. Its panel may be defined, attached or replaced at any time. */
export class SourceConnection implements ReactiveController {
  session?: Session;
  lang = 'en';
  readonly #host: Host;
  readonly #observer = new MutationObserver(() => {
    const panel = this.#find();
    if (panel !== this.#panel || this.#sessionOf(panel) !== this.session || this.#lang(panel) !== this.lang)
      this.#update();
  });
  readonly #update = (): void => this.#host.requestUpdate();
  #panel?: Panel;
  #unsubscribe?: () => void;
  #frame = 0;

  constructor(host: Host) {
    this.#host = host;
    host.addController(this);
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
    const panel = this.#find();
    if (panel !== this.#panel && panel?.localName.includes('-')) {
      void customElements.whenDefined(panel.localName).then(this.#update);
    }
    this.#panel = panel;
    this.#follow(this.#host.isConnected ? this.#sessionOf(panel) : undefined);
    this.lang = this.#lang(panel);
  }

  #find(): Panel | undefined {
    const { inspector } = this.#host;
    const roots = [inspector.getRootNode(), inspector.ownerDocument] as Partial<Document>[];
    const named = inspector.for ? roots.map((root) => root.getElementById?.(inspector.for!)).find(Boolean) : undefined;
    return inspector.panel ?? named ?? undefined;
  }

  #sessionOf(panel?: Panel): Session | undefined {
    return this.#host.inspector.session ?? panel?.session;
  }

  #lang(panel?: Element): string {
    return isChinese(langOf(this.#host.inspector) ?? langOf(panel)) ? 'zh' : 'en';
  }

  #follow(session: Session | undefined): void {
    if (session === this.session) return;
    this.#unsubscribe?.();
    this.session = session;
    // However fast events come, one render a frame is enough.
    this.#unsubscribe = session?.subscribe(() => {
      if (this.#frame) return;
      this.#frame = requestAnimationFrame(() => {
        this.#frame = 0;
        this.#update();
      });
    });
  }
}
