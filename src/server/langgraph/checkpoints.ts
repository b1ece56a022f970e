// A thread's log as a chain of checkpoints, each of which holds only the events that it adds.
import type { BaseCheckpointSaver, CheckpointTuple } from '@langchain/langgraph';
import { randomUUID } from 'node:crypto';
import { ContextWindow } from '../../agent/context-window.js';
import type { ThreadEvent } from '../../agent/events.js';
import { Thread } from '../../agent/thread.js';
import { FORMAT_VERSION, migrateEvents } from '../../storage/format.js';
import { Refusal } from '../refusal.js';

/** The part of a checkpointer that the server uses. */
export type Checkpoints = Pick<BaseCheckpointSaver, 'getTuple' | 'list' | 'put' | 'deleteThread'>;

/** What one checkpoint adds to the log. The events are JSON text, since LangGraph revives objects that look like its own. */
interface Piece {
  version: number;
  from: number;
  events: string;
}

/** Listing reads each thread's first checkpoint, so a first piece of more characters than this gets an empty one before it. */
const LARGEST_FIRST_PIECE = 2000;
/** A copy that is more checkpoints behind than this is read again whole. */
const MOST_BEHIND = 64;

// An id is a UUID that starts with "f" and the checkpoint's number, so that no replica's clock decides the order.
// Format 1 used LangGraph's ids, which start with the time and so sort before these.
const idAt = (step: number): string => `f${step.toString(16).padStart(7, '0')}${randomUUID().slice(8)}`;
const isNumbered = (id: string): boolean => id.startsWith('f');
const stepAfter = (id: string | undefined): number => (id && isNumbered(id) ? parseInt(id.slice(1, 8), 16) + 1 : 0);

const parentOf = ({ parentConfig }: CheckpointTuple): string | undefined => parentConfig?.configurable?.checkpoint_id;

export const configOf = (key: string, id?: string): CheckpointTuple['config'] => ({
  configurable: { thread_id: key, checkpoint_ns: '', ...(id && { checkpoint_id: id }) },
});

/** A user's id as the metadata of a first checkpoint holds it. It is JSON text, since PostgreSQL refuses a raw NUL. */
export const ownerMetadata = (user: string | null): { owner: string } => ({ owner: JSON.stringify(user) });

/** A thread in memory, and its link to the checkpoints. Only the holder of the thread's lock may save. */
export class CheckpointedThread {
  readonly thread: Thread;
  /** The model's view. It stays with the thread, so that a request takes in only the new events. */
  window: ContextWindow;
  /** Characters of the stored log. */
  size = 0;
  /** When the last checkpoint was written, in milliseconds since the epoch. */
  updated?: number;
  readonly #checkpoints: Checkpoints;
  #lastId?: string;
  #saved = 0;
  /** The time of the stored event that is being appended. */
  #storedAt?: number;

  private constructor(checkpoints: Checkpoints, key: string) {
    this.#checkpoints = checkpoints;
    this.thread = new Thread({ id: key, now: () => this.#storedAt ?? Date.now() });
    this.window = new ContextWindow(this.thread);
  }

  /** Reads a thread, which is empty if there is none. Given an earlier `copy`, it reads only what that lacks. */
  static async read(checkpoints: Checkpoints, key: string, copy?: CheckpointedThread): Promise<CheckpointedThread> {
    const newest = await checkpoints.getTuple(configOf(key));
    if (newest && copy && (await copy.#catchUp(newest))) return copy;
    const whole = new CheckpointedThread(checkpoints, key);
    if (newest) await whole.#readAll();
    return whole;
  }

  /** The events that no checkpoint holds yet. */
  get unsaved(): ThreadEvent[] {
    return this.thread.events.slice(this.#saved);
  }

  /** Writes the unsaved events, if there are any. After a rejection, read the thread again. */
  async save(): Promise<void> {
    const { unsaved } = this;
    if (!unsaved.length) return;
    for (const event of unsaved) {
      // These are for the inspector, and a server has none.
      if (event.type === 'request') delete event.body;
      if (event.type === 'reply') delete event.raw;
    }
    const events = JSON.stringify(unsaved);
    if (!this.#lastId && events.length > LARGEST_FIRST_PIECE) await this.#put('[]');
    await this.#put(events);
    this.#saved += unsaved.length;
  }

  async #put(events: string): Promise<void> {
    const key = this.thread.id;
    const step = stepAfter(this.#lastId);
    const id = idAt(step);
    const log: Piece = { version: FORMAT_VERSION, from: this.#saved, events };
    const versions = { log: id };
    const ts = new Date().toISOString();
    const checkpoint = { v: 4, id, ts, channel_values: { log }, channel_versions: versions, versions_seen: {} };
    // As in LangGraph, step -1 marks a thread's first checkpoint.
    const metadata = this.#lastId
      ? ({ source: 'loop', step, parents: {} } as const)
      : ({ source: 'update', step: -1, parents: {}, ...ownerMetadata(JSON.parse(key)[0]) } as const);
    await this.#checkpoints.put(configOf(key, this.#lastId), checkpoint, metadata, versions);
    this.#lastId = id;
    this.updated = Date.parse(ts);
    this.size += events.length;
  }

  /** False if `newest` does not lead back to this copy's last checkpoint. */
  async #catchUp(newest: CheckpointTuple): Promise<boolean> {
    const missing: CheckpointTuple[] = [];
    for (let tuple: CheckpointTuple | undefined = newest; tuple?.checkpoint.id !== this.#lastId;) {
      if (!tuple || !isNumbered(tuple.checkpoint.id) || missing.push(tuple) > MOST_BEHIND) return false;
      const parent = parentOf(tuple);
      if (!parent) return false;
      if (parent === this.#lastId) break;
      tuple = await this.#checkpoints.getTuple(configOf(this.thread.id, parent));
    }
    for (const tuple of missing.toReversed()) this.#takeIn(tuple);
    return true;
  }

  async #readAll(): Promise<void> {
    const tuples = new Map<string, CheckpointTuple>();
    for await (const tuple of this.#checkpoints.list(configOf(this.thread.id))) tuples.set(tuple.checkpoint.id, tuple);
    const ids = [...tuples.keys()].sort();
    // A process that lost its lock may have left a checkpoint beside the chain.
    const chain: string[] = [];
    for (let id = ids.at(-1); id && isNumbered(id) && tuples.has(id); id = parentOf(tuples.get(id)!)) chain.push(id);
    for (const id of [...ids.filter((id) => !isNumbered(id)), ...chain.toReversed()]) this.#takeIn(tuples.get(id)!);
  }

  #takeIn({ checkpoint }: CheckpointTuple): void {
    this.#lastId = checkpoint.id;
    this.updated = Date.parse(checkpoint.ts);
    const piece = checkpoint.channel_values.log as Piece | undefined;
    if (!piece) return;
    if (!(piece.version <= FORMAT_VERSION)) {
      throw new Refusal(500, 'unknown_format', 'This thread was stored by a newer version of agent-panel.');
    }
    if (piece.from > this.#saved) {
      throw new Refusal(500, 'thread_damaged', 'Some checkpoints of this thread were deleted. Start a new thread.');
    }
    // In format 1, the checkpoint that opens a request repeats the last piece.
    if (piece.from < this.#saved) return;
    for (const event of migrateEvents<ThreadEvent[]>(JSON.parse(piece.events), piece.version)) {
      this.#storedAt = event.at;
      this.thread.append(event);
    }
    this.#storedAt = undefined;
    this.#saved = this.thread.events.length;
    this.size += piece.events.length;
  }
}
