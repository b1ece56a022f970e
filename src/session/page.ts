import { PortList } from '../targets/port-list.js';
import { registryOf, type Registry } from '../targets/registry.js';
import type { Targets } from '../targets/target.js';
import { reportOnce } from '../util/report.js';
import { homeOf } from '../util/stand-ins.js';
import { watchMarkedForms } from './marked-forms.js';
import type { SessionSettings } from './settings.js';

/** Where a session finds its ports: in its settings, or else on the document, within its scope. */
export class Page {
  /** The targets that the session may reach. Each use looks at the settings and the page as they are then. */
  readonly targets = new Proxy({} as Targets, {
    get: (_, name: keyof Targets) => this.registry.within(() => this.#scope())[name],
  });
  readonly #settings: () => SessionSettings;
  readonly #element?: Element;
  #given?: PortList;

  /** `element` is where the session stands in the document. */
  constructor(settings: () => SessionSettings, element?: Element) {
    this.#settings = settings;
    this.#element = element;
  }

  /** Tells two panels of one page apart. */
  get elementId(): string | undefined {
    return this.#element?.id;
  }

  /** Undefined in Node. */
  get document(): Document | undefined {
    return this.#element?.ownerDocument ?? globalThis.document;
  }

  get registry(): Registry {
    const { ports } = this.#settings();
    if (ports || !this.document) return (this.#given ??= new PortList()).mount(ports ?? []);
    return Object.assign(registryOf(this.document), { onDiscover: watchMarkedForms });
  }

  /** A scope that matches nothing gives no ports, never all of them. */
  #scope(): Element | null | undefined {
    const selector = this.#settings().scope?.trim();
    if (!selector) return undefined;
    try {
      const home = this.#element && homeOf(this.#element);
      const root = home?.getRootNode() as ParentNode | undefined;
      const near = home?.closest(selector) ?? root?.querySelector(selector);
      return near ?? this.document?.querySelector(selector) ?? null;
    } catch {
      reportOnce(`"scope" is not a valid selector: ${selector}`);
      return null;
    }
  }
}
