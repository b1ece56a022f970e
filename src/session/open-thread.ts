import type { Agent } from '../agent/agent.js';
import type { CallRecord } from '../agent/call-records.js';
import type { ThreadEvent } from '../agent/events.js';
import type { Thread } from '../agent/thread.js';
import type { ThreadWriter } from '../storage/thread-writer.js';
import type * as CallCode from './call-code.js';
import { chunk } from './chunk.js';
import type { Ticket } from './hand-over-ticket.js';
import type { MessageList } from './message-list.js';
import type { ThreadOwner } from './start-agent.js';

const loadAgent = chunk(() => import('./start-agent.js'));
const loadCallCode = chunk(() => import('./call-code.js'));

/** How long a thread that the session has left stays open for its calls to end. */
const LINGER = 60_000;
const LINGER_POLL = 100;

export interface OpenThreadOwner extends ThreadOwner {
  onEvent(event: ThreadEvent, thread: Thread): void;
  /** Tells the session that a call of the tab's last page has loaded this one. */
  onArrived(ticket: Ticket): void;
  /** Loads what the session's view needs to draw messages. */
  loadView?(): Promise<unknown>;
  /** Loads what it needs to draw calls. */
  loadCallView?(): Promise<unknown>;
}

/** Stored threads that were left with work in progress, by id. Any session of the page may take one back. */
export const lingering = new Map<string, { open: OpenThread; onWanted?(): void }>();

const mayEndLate = ({ end, lateEnd }: CallRecord): boolean =>
  !lateEnd && /^(pending|timeout|stopped)$/.test(end?.receipt.code ?? end?.receipt.status ?? '');

/** A thread while a session has it, with its writer and, once their code has loaded, its agent and messages. */
export class OpenThread {
  agent?: Agent;
  list?: MessageList;
  callCode?: typeof CallCode;

  constructor(
    readonly thread: Thread,
    public owner: OpenThreadOwner,
    public writer?: ThreadWriter,
  ) {
    thread.subscribe((event) => {
      this.list?.add(event);
      this.owner.onEvent(event, thread);
    });
  }

  /** Whether anything may still be added to the thread. */
  get isWorking(): boolean {
    return Boolean(this.agent && (this.agent.busy || [...this.thread.calls.values()].some(mayEndLate)));
  }

  /** Resolves to the thread's agent. Rejects with a `chunk_failed` fault if the code cannot be loaded. */
  async load(): Promise<Agent> {
    const [{ startAgent }] = await Promise.all([
      loadAgent(),
      this.owner.loadView?.(),
      this.thread.calls.size && this.loadCalls(),
    ]);
    if (!this.agent) {
      Object.assign(this, startAgent(this));
      this.owner.onChange();
    }
    return this.agent!;
  }

  /** Loads the code that runs and draws calls. Rejects as `load` does. */
  async loadCalls(): Promise<typeof CallCode> {
    const [code] = await Promise.all([loadCallCode(), this.owner.loadCallView?.()]);
    return (this.callCode = code);
  }

  /** Releases a stored thread, once a save in progress has finished and its receipt is stored. */
  async leave(): Promise<void> {
    const { writer } = this;
    if (!writer || writer.closed) return;
    writer.watcher = undefined;
    if (await this.#linger()) await writer.close();
  }

  /** Like `leave`, but the session keeps the thread. `onWanted` is called if another takes it while it has work. */
  async rest(onWanted: () => void): Promise<void> {
    if (this.writer && (await this.#linger(onWanted))) await this.writer.rest();
  }

  /** Takes back a `rest` that is still waiting. */
  stay(): void {
    if (lingering.get(this.thread.id)?.open === this) lingering.delete(this.thread.id);
  }

  /** Waits for work in progress. False if a session has taken the thread meanwhile. */
  async #linger(onWanted?: () => void): Promise<boolean> {
    const { id } = this.thread;
    const stay = { open: this, onWanted };
    lingering.set(id, stay);
    for (let waited = 0; this.isWorking && waited < LINGER; waited += LINGER_POLL) {
      await new Promise((resolve) => setTimeout(resolve, LINGER_POLL));
      if (lingering.get(id) !== stay) return false;
    }
    return lingering.delete(id);
  }
}
