import type { Port } from '../port/types.js';
import { registrationProblem } from './check-port.js';
import { randomId } from '../util/ids.js';
import { isObject, messageOf } from '../util/json.js';
import { plain } from '../util/plain.js';
import { reportOnce } from '../util/report.js';
import { documentsIn, frameOf, holds, isShownIn } from './frames.js';
import type { Target, Targets } from './target.js';
import { onUserInput } from './user-input.js';

interface Mounting extends Target {
  readonly document: Document;
  readonly element?: Element;
  readonly signal?: AbortSignal;
  readonly withdraw: () => void;
}

/** A target that has left, or a port that never got in. It holds nothing of the host's. */
export interface Departure {
  at: number;
  id?: string;
  name: string;
  why: 'withdrawn' | 'detached' | 'new-key' | 'refused';
  /** What was wrong with a refused port. */
  problem?: string;
}

const DEPARTURES_KEPT = 100;
/** 36^8 suffixes: a stored thread's old ids do not come up again. */
const SUFFIX_LENGTH = 8;
/** Milliseconds for the page to show another record after a click. */
const RENDER_WAIT = 300;

const registries = new WeakMap<Document, Registry>();

/** The document's one registry. Panels share it, so moving or replacing a panel retires no target. */
export function registryOf(page: Document): Registry {
  if (!registries.has(page)) registries.set(page, new Registry(page));
  return registries.get(page)!;
}

function keyOf(port: Port): string | undefined {
  const key: unknown = port.key?.();
  const asJson = (_: string, value: unknown): unknown =>
    typeof value === 'bigint' ? String(value) : typeof value === 'object' && value ? plain(value) : value;
  return typeof key === 'string' ? key : JSON.stringify(key, asJson);
}

/** Follows the port protocol's events on one document and in its frames, and keeps the live targets. */
export class Registry {
  /** The newest last. */
  readonly departures: Departure[] = [];
  /** Is called with each document before its ports are asked for. */
  onDiscover?: (page: Document) => void;
  readonly #page: Document;
  readonly #listened = new WeakSet<Document>();
  readonly #byId = new Map<string, Mounting>();
  readonly #byPort = new WeakMap<object, Set<Mounting>>();
  readonly #watchers = new Set<WeakRef<() => void>>();
  /** The registry that hears the user, where this one has no document of its own. */
  readonly #userPage?: Registry;
  #userInputs = 0;
  #notifying = false;
  #afterInput?: ReturnType<typeof setTimeout>;

  constructor(page: Document) {
    this.#page = page;
    this.#listenTo(page);
    if (!page.defaultView && globalThis.document && page !== document) this.#userPage = registryOf(document);
  }

  #listenTo(page: Document): void {
    if (this.#listened.has(page)) return;
    this.#listened.add(page);
    onUserInput(page, () => this.noteUserInput());
    // In the capture phase, so that a host's `stopPropagation` cannot hide a port.
    page.addEventListener('agent-port-register', (event) => this.#announce((event as CustomEvent).detail, page), true);
  }

  /** How often the user has clicked or typed in the page. */
  readonly userInputs = (): number => this.#userInputs + (this.#userPage?.userInputs() ?? 0);

  /** Says that the user has clicked or typed in the page. The registry calls it for its own document. */
  noteUserInput(): void {
    this.#userInputs++;
    clearTimeout(this.#afterInput);
    // Nothing announces a new key, but a click is what usually brings one.
    if (this.#watchers.size) this.#afterInput = setTimeout(() => this.#notify(), RENDER_WAIT);
  }

  /** Asks every port to announce itself, and retires those that have left. */
  discover(): void {
    for (const page of documentsIn(this.#page)) {
      this.#listenTo(page);
      this.onDiscover?.(page);
      page.dispatchEvent(new CustomEvent('agent-port-discover'));
    }
    for (const mounting of this.#byId.values()) this.#sample(mounting);
  }

  /** The targets inside what `scope` returns: `undefined` is the whole document, `null` is nowhere. */
  within(scope: () => Element | null | undefined = () => undefined): Targets {
    const visible = ({ document, element }: Mounting, container: Element | null | undefined): boolean => {
      // A port with no element stands where its frame does, and outside a frame it stands everywhere.
      const place = element ?? (document === this.#page ? undefined : frameOf(document));
      return !place || container === undefined || (container !== null && holds(container, place));
    };
    return {
      list: () => {
        this.discover();
        const container = scope();
        return [...this.#byId.values()].filter((mounting) => visible(mounting, container));
      },
      get: (id) => {
        const mounting = this.#byId.get(id);
        return mounting && this.#sample(mounting) && visible(mounting, scope()) ? mounting : undefined;
      },
      watch: (listener) => {
        if (![...this.#watchers].some((watcher) => watcher.deref() === listener))
          this.#watchers.add(new WeakRef(listener));
      },
    };
  }

  #announce(detail: unknown, document: Document): void {
    const { version, port, element, signal } = (isObject(detail) ? detail : {}) as Partial<Mounting & { version: 1 }>;
    for (const known of this.#byPort.get(port!) ?? []) {
      if (known.element === (element ?? undefined) && known.signal === signal && this.#sample(known)) return;
    }
    const name = String(port?.name);
    const problem = registrationProblem({ version, port, element, signal });
    if (problem) return this.#refuse(name, problem);
    if (signal?.aborted || this.#isAway(document, element)) return;
    try {
      this.#mount({ port: port!, key: keyOf(port!), document, element: element ?? undefined, signal });
    } catch (error) {
      this.#refuse(name, `Port "${name}": "key" threw: ${messageOf(error)}`);
    }
  }

  #mount(fields: Omit<Mounting, 'id' | 'withdraw'>): void {
    const { port, signal } = fields;
    const id = `${port.name}-${randomId(SUFFIX_LENGTH)}`;
    const mounting: Mounting = {
      ...fields,
      id,
      withdraw: () => this.#retire(mounting, 'withdrawn'),
      userInputs: this.userInputs,
    };
    this.#byId.set(id, mounting);
    this.#byPort.set(port, (this.#byPort.get(port) ?? new Set<Mounting>()).add(mounting));
    signal?.addEventListener('abort', mounting.withdraw);
    this.#notify();
  }

  /** Whether the mounting is still what it was. If not, its id is retired for good. */
  #sample(mounting: Mounting): boolean {
    const { document, element, signal, port, key } = mounting;
    let why: Departure['why'] | undefined;
    try {
      if (signal?.aborted) why = 'withdrawn';
      else if (this.#isAway(document, element)) why = 'detached';
      else if (keyOf(port) !== key) why = 'new-key';
    } catch {
      why = 'new-key';
    }
    if (why) this.#retire(mounting, why);
    return !why;
  }

  #isAway(document: Document, element?: Element): boolean {
    return (
      !isShownIn(this.#page, document) ||
      Boolean(element && (!element.isConnected || element.ownerDocument !== document))
    );
  }

  #retire(mounting: Mounting, why: Departure['why']): void {
    const { id, port, signal, withdraw } = mounting;
    signal?.removeEventListener('abort', withdraw);
    this.#byId.delete(id);
    this.#byPort.get(port)?.delete(mounting);
    this.#note({ id, name: port.name, why });
    this.#notify();
  }

  #notify(): void {
    if (this.#notifying || !this.#watchers.size) return;
    this.#notifying = true;
    queueMicrotask(() => {
      try {
        for (const watcher of this.#watchers) (watcher.deref() ?? (() => this.#watchers.delete(watcher)))();
      } finally {
        // The watchers' own look at the page must not notify them again.
        this.#notifying = false;
      }
    });
  }

  #refuse(name: string, problem: string): void {
    if (reportOnce(problem)) this.#note({ name, why: 'refused', problem });
  }

  #note(departure: Omit<Departure, 'at'>): void {
    if (this.departures.push({ ...departure, at: Date.now() }) > DEPARTURES_KEPT) this.departures.shift();
  }
}
