import type { ReactiveControllerHost } from 'lit';
import type { Session } from '../../session/session.js';
import { readTrace } from '../../storage/read-trace.js';
import { redactedPart, type Trace } from '../../storage/trace.js';
import type { Json } from '../../util/json.js';
import type { SourceConnection } from './connection.js';
import { livePorts, type PortRow } from '../ports/ports.js';
import { recordedPorts } from '../ports/recorded-ports.js';
import type { InspectorTranslate } from '../strings/strings.js';
import { Timeline } from '../timeline/timeline.js';
import { openTrace, saveTrace, traceFault } from './trace-files.js';

const NO_EVENTS: never[] = [];

/** What is on show: a trace that was given or imported, or else the panel's thread. */
export class LogSource {
  timeline = new Timeline(NO_EVENTS);
  /** How many logs have been on show. */
  count = 0;
  opened?: { trace: Trace; name: string; ports?: PortRow[] };
  /** Why the last import or export failed. What was on show stays. */
  fault?: (t: InspectorTranslate) => string;
  readonly #host: ReactiveControllerHost;
  readonly #connection: SourceConnection;
  #given: unknown;

  constructor(host: ReactiveControllerHost, connection: SourceConnection) {
    this.#host = host;
    this.#connection = connection;
  }

  /** Absent while a trace is on show, so that nothing in it can reach the page. */
  get session(): Session | undefined {
    return this.opened ? undefined : this.#connection.session;
  }

  /** A trace's clock stopped at its last event. */
  get now(): number {
    return this.opened ? (this.timeline.events.at(-1)?.at ?? 0) : Date.now();
  }

  get ports(): PortRow[] {
    const { opened, session } = this;
    return opened ? (opened.ports ??= recordedPorts(opened.trace.events)) : session ? livePorts(session) : [];
  }

  /** Call it before each render, with the element's `trace`. */
  refresh(given: unknown): void {
    if (given !== this.#given) {
      this.#given = given;
      try {
        const trace = given == null ? undefined : readTrace(given);
        this.#show(trace && { trace, name: trace.thread.slice(0, 8) });
      } catch (error) {
        this.fault = (t) => traceFault(error, t);
      }
    }
    const events = this.opened?.trace.events ?? this.#connection.session?.events ?? NO_EVENTS;
    if (events !== this.timeline.events) {
      this.timeline = new Timeline(events);
      this.count++;
    }
    this.timeline.sync();
  }

  async import(file: File): Promise<void> {
    try {
      this.#show({ trace: await openTrace(file), name: file.name });
    } catch (error) {
      this.#fail((t) => `${file.name}: ${traceFault(error, t)}`);
    }
  }

  /** A live thread goes through its session, which applies the host's `redact`. */
  export(): void {
    try {
      saveTrace(this.opened?.trace ?? this.#connection.session!.exportTrace());
    } catch (error) {
      this.#fail((t) => t('exportFailed', { detail: traceFault(error, t) }));
    }
  }

  redacted<Value>(value: Value): Value {
    return redactedPart(value as Json, this.timeline.events, this.session?.redact) as Value;
  }

  backToLive(): void {
    this.#show(undefined);
  }

  dismissFault(): void {
    this.#fail(undefined);
  }

  #show(opened: LogSource['opened']): void {
    this.opened = opened;
    this.#fail(undefined);
  }

  #fail(fault: LogSource['fault']): void {
    this.fault = fault;
    this.#host.requestUpdate();
  }
}
