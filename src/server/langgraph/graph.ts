// The graph, and the thread's log in its checkpoints.
import { Annotation, END, START, StateGraph, type BaseCheckpointSaver } from '@langchain/langgraph';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ThreadEvent } from '../../agent/events.js';
import { Thread } from '../../agent/thread.js';
import { FORMAT_VERSION, migrateEvents } from '../../storage/format.js';
import { Refusal } from '../refusal.js';

const NODES = ['model', 'simulate', 'approval', 'tools', 'client'] as const;
export type NodeName = (typeof NODES)[number];

const MOST_SKEW_MS = 5000;

/**
 * What one node added to the log. A checkpoint holds no more than that, so storage grows with the thread and not with
 * its square. The events are JSON text, since LangGraph revives objects that look like its own.
 */
interface Piece {
  version: number;
  from: number;
  events: string;
}

/** One request's work on a thread. */
export interface Work {
  /** Where the log says to go from here. Nothing means that the request is over. */
  next(): NodeName | undefined;
  /** All that came before is in a checkpoint when this is called. */
  run(node: NodeName): Promise<void>;
}

export interface OpenThread {
  thread: Thread;
  /** Stores what has been appended, then runs `work`. Call it once, under the lock. Resolves to the stored length. */
  advance(work: Work, lockLost?: AbortSignal): Promise<number>;
}

const State = Annotation.Root({ log: Annotation<Piece> });
const Context = Annotation.Root({ work: Annotation<Work>, unsaved: Annotation<() => Piece> });
type Config = { context?: typeof Context.State };

/** Exact bodies are for the inspector, and a server has none. */
const storable = (event: ThreadEvent): object =>
  event.type === 'request'
    ? { ...event, body: undefined }
    : event.type === 'reply'
      ? { ...event, raw: undefined }
      : event;

/**
 * Every request enters at the start and is routed by the log. LangGraph's own resumption would run the node that was
 * under way once more, which is just what must never happen to a tool.
 */
function compile(checkpointer: BaseCheckpointSaver) {
  const node =
    (name: NodeName) =>
    async (_: unknown, { context }: Config) => {
      await context!.work.run(name);
      return { log: context!.unsaved() };
    };
  const route = (_: unknown, { context }: Config) => context!.work.next() ?? END;
  const graph = new StateGraph(State, Context).addNode(NODES.map((name) => [name, node(name)] as const) as never);
  for (const from of [START, ...NODES]) graph.addConditionalEdges(from as never, route, [...NODES, END] as never);
  return graph.compile({ checkpointer });
}

/** Returns the way to open a thread by its key. */
export function threadGraph(checkpointer: BaseCheckpointSaver): (key: string) => Promise<OpenThread> {
  const graph = compile(checkpointer);

  return async (key) => {
    const configurable = { thread_id: key, checkpoint_ns: '' };
    const pieces: Piece[] = [];
    let newest = 0;
    for await (const { checkpoint } of checkpointer.list({ configurable })) {
      newest = Math.max(newest, Date.parse(checkpoint.ts));
      if (checkpoint.channel_values.log) pieces.push(checkpoint.channel_values.log as Piece);
    }
    const thread = new Thread({ id: key, events: join(pieces) });
    let saved = thread.events.length;
    const unsaved = (): Piece => {
      const from = saved;
      saved = thread.events.length;
      return { version: FORMAT_VERSION, from, events: JSON.stringify(thread.events.slice(from).map(storable)) };
    };

    return {
      thread,
      async advance(work, signal) {
        await outwait(newest);
        const config = { configurable, context: { work, unsaved }, signal, recursionLimit: Number.MAX_SAFE_INTEGER };
        await graph.invoke({ log: unsaved() }, { ...config, durability: 'sync' });
        return saved;
      },
    };
  };
}

function join(pieces: Piece[]): ThreadEvent[] {
  const events: ThreadEvent[] = [];
  for (const piece of pieces.toReversed().sort((a, b) => a.from - b.from)) {
    if (!(piece.version <= FORMAT_VERSION)) {
      throw new Refusal(500, 'unknown_format', 'This thread was stored by a newer version of agent-panel.');
    }
    if (piece.from > events.length) {
      throw new Refusal(500, 'thread_damaged', 'Some checkpoints of this thread were deleted. Start a new thread.');
    }
    // The checkpoint that opens a request repeats the last piece.
    if (piece.from === events.length)
      events.push(...migrateEvents<ThreadEvent[]>(JSON.parse(piece.events), piece.version));
  }
  return events;
}

/** Checkpoints are ordered by the clock, so one written by a replica that runs behind would count as an old one. */
async function outwait(newest: number): Promise<void> {
  const ahead = newest - Date.now();
  if (ahead > MOST_SKEW_MS) {
    throw new Refusal(503, 'clock_skew', `This server's clock is ${ahead} ms behind the thread's last checkpoint.`);
  }
  if (ahead >= 0) await sleep(ahead + 1);
}
