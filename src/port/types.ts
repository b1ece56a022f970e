/** A JSON Schema, as a plain object. */
export interface JsonSchema {
  readonly [keyword: string]: unknown;
  readonly '~standard'?: undefined;
}

/** The part of Standard Schema (zod, Valibot, ArkType) that a panel uses. */
export interface StandardSchema<Output = unknown> {
  readonly '~standard': {
    readonly validate: (value: unknown) => StandardResult<Output> | Promise<StandardResult<Output>>;
    readonly types?: { readonly output: Output } | undefined;
    readonly jsonSchema?: { readonly input: (options: { target: 'draft-2020-12' }) => Record<string, unknown> };
  };
}

type StandardResult<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly StandardIssue[] };

interface StandardIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** Plain JSON Schema carries no type, so the host is free to annotate the input itself. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Untyped = any;

/** The type that `run` receives for a given `input` schema. */
export type InputOf<Schema> = Schema extends StandardSchema<infer Output> ? Output : Untyped;

/** What `run` can do besides its work. */
export interface Call {
  /** Minted by the panel and never used twice: fit for an idempotency key. */
  readonly id: string;
  /** Aborts on Stop or timeout while `run` is under way. */
  readonly signal: AbortSignal;
  /** Shows what is going on, such as "Saving…", on the call's card. */
  progress(text: string): void;
  /** Declares follow-up work that outlasts `run`. The call is done only when all of it has resolved. */
  pending(label: string, work: Promise<unknown>): void;
  /** Says how to take this call back, through the store. `revert` resolves once confirmed and throws if not. */
  undo(revert: () => unknown): void;
  /** Resolves once a port of this name is mounted. Rejects when `signal` aborts. */
  waitFor(portName: string): Promise<void>;
  /**
   * For an action that loads another page: stores the run, and calls `go`. The tab's next page settles the call and goes
   * on with the run. Return its promise from `run`.
   * @example
   * run: (_, call) => call.handOver(() => form.submit())
   */
  handOver(go: () => void): Promise<never>;
}

/**
 * What an action does. `read` changes nothing. `view` changes what is shown and no data, as a filter does. `write`
 * changes data or a draft. `destroy` is a write that deletes, and asks first unless `confirm` says otherwise.
 */
export type Effect = 'read' | 'view' | 'write' | 'destroy';

/** What the user is shown when asked to approve a call. */
export interface Preview {
  /** Which record: "Customer ACME". */
  subject?: string;
  /** Which values, by field name. The port's `labels` and `secrets` apply. */
  values?: Record<string, unknown>;
}

/** Fields that an error thrown by `run` may have, to say what happened. */
export interface ActionError {
  message: string;
  /** `unknown`: it may have happened. `rejected`: nothing changed. `partial`: some of it happened, and its undo stands. */
  outcome?: 'unknown' | 'rejected' | 'partial';
  /** With `rejected`: what is wrong with each field, by name. */
  fields?: Record<string, string>;
}

/** One thing that the agent may do. */
export interface Action<Input = Untyped, Schema = JsonSchema | StandardSchema<Input>> {
  /** For the model. */
  description: string;
  /** For people: "Switch period". */
  title?: string;
  /** For people, once it is done: "Saved". Default: "Done". */
  doneLabel?: string;
  /** Checked before anything runs. Plain JSON Schema, or zod and its kind. */
  input?: Schema;
  /** For a validator that cannot export its own JSON Schema. */
  jsonSchema?: JsonSchema;
  /** False, or a string with the reason, means not now. */
  available?: () => boolean | string;
  /** Ask the user first. A string is the question. */
  confirm?: boolean | ((input: Input) => boolean | string);
  /** Default: `write`. */
  effect?: Effect;
  /** The same as `effect: 'read'`. */
  readOnly?: boolean;
  /** The card's line once the call has succeeded, in place of a diff. `result` is what `run` resolved to. */
  summary?: (input: Input, result: unknown) => string;
  /** Shown when the user is asked. If it throws, the call is refused before anyone is asked. */
  preview?: (input: Input) => Preview | Promise<Preview>;
  /** Milliseconds of `run`. Default 30,000. */
  timeout?: number;
  /** Resolves once the change is confirmed and throws if it is not. The model sees its value. */
  run: (input: Input, call: Call) => unknown;
}

/** An action that needs no page state. */
export interface Tool<Input = Untyped, Schema = JsonSchema | StandardSchema<Input>> extends Action<Input, Schema> {
  name: string;
}

/** What a host offers the agent. `Schemas` maps each action's name to its `input`, and is inferred. */
export interface Port<Schemas = Record<string, Untyped>> {
  name: string;
  description: string;
  /** For people: "ACME chart". */
  title?: string | (() => string);
  /** Which business object it shows. A new key is a new target. */
  key?(): string | number;
  /** Changes whenever state that the actions overwrite changes. */
  revision?(): string | number;
  /** True while its data is on the way. The model is shown its state once it is false, or after five seconds. */
  loading?(): boolean;
  /** Why its data did not come. Any falsy value means that it did. */
  loadError?(): unknown;
  /** Field names for people, on cards. */
  labels?: Record<string, string>;
  /** By field, what cards call each of its values: `{role: {viewer: 'Viewer'}}`. */
  choices?: Record<string, Record<string, string>>;
  /** Names of fields whose values never leave the page. Names such as `password` and `apiKey` need no listing. */
  secrets?: readonly string[];
  /** The state that the model may see. Keep unsaved drafts separate from saved values. */
  inspect(): unknown;
  actions: { [Name in keyof Schemas]: Action<InputOf<Schemas[Name]>, Schemas[Name]> };
}

/** The `detail` of an `agent-port-register` event. */
export interface PortRegistration {
  version: 1;
  port: Port;
  element?: Element;
  signal?: AbortSignal;
}
