import { LitElement, type PropertyDeclaration, type PropertyDeclarations } from 'lit';
import type { ModelSettings } from '../models/model.js';
import type { Tool } from '../port/types.js';
import type { SessionSettings } from '../session/settings.js';
import type { ThreadStore } from '../storage/thread-store.js';
import type { Redact } from '../storage/trace.js';
import type { ConfirmPolicy } from '../calls/call-context.js';
import type { CardRenderer } from './cards/host-card.js';
import type { FenceRenderer } from './markdown/fences.js';
import type { Strings } from './strings/strings.js';

/** Frameworks that bind attributes write `debug="false"`. */
const FLAG = { fromAttribute: (value: string | null): boolean => value !== null && value !== 'false' };
const flag: PropertyDeclaration = { type: Boolean, converter: FLAG };

/** An empty attribute is an unset one, not zero. What is not a number is reported when a run needs it. */
const NUMBER = {
  fromAttribute: (value: string | null) =>
    value?.trim() ? Number(value.replace(/(?<=\d)[,_](?=\d{3}\b)/g, '')) : undefined,
};

/** The attributes and properties of `<agent-panel>`. They are read at each step. */
export class PanelOptions extends LitElement implements SessionSettings {
  static override properties: PropertyDeclarations = {
    endpoint: {},
    api: {},
    model: {},
    instructions: {},
    maxSteps: { attribute: 'max-steps', converter: NUMBER },
    temperature: { converter: NUMBER },
    maxOutputTokens: { attribute: 'max-output-tokens', converter: NUMBER },
    contextTokens: { attribute: 'context-tokens', converter: NUMBER },
    maxMessages: { attribute: 'max-messages', converter: NUMBER },
    actionTools: { ...flag, attribute: 'action-tools' },
    storageKey: { attribute: 'storage-key' },
    threadsEndpoint: { attribute: 'threads-endpoint' },
    threadStore: { attribute: false },
    scope: {},
    layout: { reflect: true, converter: (value) => value?.trim().toLowerCase() },
    open: { ...flag, reflect: true },
    debug: flag,
    webmcp: flag,
    confirmWrites: { attribute: 'confirm-writes', converter: FLAG },
    confirmOver: { attribute: 'confirm-over', converter: NUMBER },
    heading: {},
    welcome: {},
    imageOrigins: { attribute: 'image-origins' },
    accept: {},
    noImages: { ...flag, attribute: 'no-images' },
    askUser: { ...flag, attribute: 'ask-user' },
    followUps: { ...flag, attribute: 'follow-ups' },
    feedback: flag,
    appLinks: { ...flag, attribute: 'app-links' },
    tools: { attribute: false },
    headers: { attribute: false },
    fetch: { attribute: false },
    extraBody: { attribute: false },
    suggestions: { attribute: false },
    cards: { attribute: false },
    fences: { attribute: false },
    strings: { attribute: false },
    redact: { attribute: false },
  };

  /** Base URL, relative or absolute. With `api="ag-ui"`, the agent's URL. No default. */
  declare endpoint?: string;
  /** The wire format. Default: `chat`, which is Chat Completions. */
  declare api?: 'chat' | 'responses' | 'ag-ui';
  /** The model's name. */
  declare model?: string;
  /** The host's part of the system prompt. */
  declare instructions?: string;
  /** Model requests in one run. Default: 10. */
  declare maxSteps?: number;
  /** Sent only when set. */
  declare temperature?: number;
  /** Sent only when set. */
  declare maxOutputTokens?: number;
  /** The budget of one request. Default: 32,000. */
  declare contextTokens?: number;
  /** Caps the messages of one request, the system message aside. */
  declare maxMessages?: number;
  /** Also offers each action of the digest's targets as a function of its own, with its real schema. */
  declare actionTools?: boolean;
  /** Keeps threads in the browser under this key; give each user their own. With no key and no other store, threads end with the page. */
  declare storageKey?: string;
  /** Keeps the user's threads on the host's server, where `createThreadsHandler` answers. */
  declare threadsEndpoint?: string;
  /** Keeps threads in any other store. A new store is a new user, so create it once. */
  declare threadStore?: ThreadStore;
  /** A selector: only ports inside that element. Default: the whole document. */
  declare scope?: string;
  /** `inline`, the default, fills its box. `floating` is a launcher and a window, and `docked` a launcher and a side bar. */
  declare layout?: 'inline' | 'floating' | 'docked';
  /** Whether the floating window or the side bar is open. */
  declare open?: boolean;
  /** Offers the inspector. */
  declare debug?: boolean;
  /** Offers the ports and tools to the browser's own agent too, where the browser has WebMCP. */
  declare webmcp?: boolean;
  /** Asks the user before every write. As a property, also a function of `{name, target, input}` that answers like `confirm`. */
  declare confirmWrites?: ConfirmPolicy;
  /** Asks the user once before the writes of one run pass this number. Default: no limit. */
  declare confirmOver?: number;
  /** The panel's title. */
  declare heading?: string;
  /** The text of an empty thread. */
  declare welcome?: string;
  /** Origins, separated by spaces, from which images in a reply may load. Default: none. */
  declare imageOrigins?: string;
  /** The kinds of file that the composer takes, as on `<input>`, such as `image/*,.csv,.xlsx,.txt`. With a kind of table, it takes pasted cells too. Default: images. */
  declare accept?: string;
  /** Takes no images from the user, for a model that reads none. */
  declare noImages?: boolean;
  /** Lets the model ask the user with choices or a small form, through the tool `ask_user`. */
  declare askUser?: boolean;
  /** Has the model suggest up to three next messages after each reply. */
  declare followUps?: boolean;
  /** Shows thumbs on each reply. They fire `agent-feedback`. */
  declare feedback?: boolean;
  /** Tells the model that it may link to the app's own pages. Default: while a port named `router` is on the page. */
  declare appLinks?: boolean;
  /** Plain tools: actions with a `name`. */
  declare tools?: readonly Tool[];
  /** Request headers: an object, or a function that may be async. Never logged. */
  declare headers?: ModelSettings['headers'];
  /** Replaces `fetch` for model requests. */
  declare fetch?: typeof fetch;
  /** Merged over each request body. A field set to `undefined` is removed. */
  declare extraBody?: Record<string, unknown>;
  /** Prompts that an empty thread offers. */
  declare suggestions?: readonly string[];
  /** The host's own card content, by tool name or `port.action`. */
  declare cards?: Record<string, CardRenderer>;
  /** The host's own renderers in a reply, by a code fence's language. `math` draws formulas, and `*` any other language. */
  declare fences?: Record<string, FenceRenderer>;
  /** Replaces any of the panel's texts. */
  declare strings?: Partial<Strings>;
  /** Rewrites each string of an exported trace. */
  declare redact?: Redact;

  constructor() {
    super();
    // Vue hands a bare `confirmWrites` over as an empty string, unless the property holds a boolean already.
    this.open =
      this.debug =
      this.webmcp =
      this.confirmWrites =
      this.noImages =
      this.askUser =
      this.followUps =
      this.feedback =
      this.actionTools =
        false;
  }
}
