import type { ThreadEvent } from '../../agent/events.js';
import type { Thread } from '../../agent/thread.js';
import { guarded, type Handler } from '../guards.js';
import { Refusal } from '../refusal.js';
import { auditOf, type AuditEntry } from './audit.js';
import { eventResponse } from './event-response.js';
import { threadGraph } from './graph.js';
import { acquire, lockOf } from './locks.js';
import { checkOptions, modelOf, type AgentOptions, type Owner } from './options.js';
import { Publisher } from './publisher.js';
import { readInput, type Input } from './run-input.js';
import { Run } from './run.js';

export type AgentHandler = Handler & {
  /** Every call of a thread, oldest first. Empty for a thread that this user does not have. */
  audit(owner: Owner): Promise<AuditEntry[]>;
  /** Deletes a thread with its audit log, once no run is under way. */
  deleteThread(owner: Owner): Promise<void>;
};

/** Longer than a tool's default timeout, since a tool under way is left to end. */
const BUSY_TIMEOUT = 35_000;
const LATE_END_TIMEOUT = 600_000;

const logError = (error: unknown): void => console.error('agent-panel:', error);

/** The agent's loop as an AG-UI endpoint. POST runs it; GET with `?threadId=` reads the audit log. Throws at once for a bad option. */
export function createAgent(options: AgentOptions): AgentHandler {
  checkOptions(options);
  const { checkpointer, lock = lockOf(checkpointer), busyTimeout = BUSY_TIMEOUT } = options;
  const model = modelOf(options);
  // The user is part of the key, so no request can name another user's thread.
  const keyOf = ({ user, threadId }: Owner): string =>
    JSON.stringify([options.authorize === 'local' ? null : (user ?? null), threadId]);
  const open = threadGraph(checkpointer);
  const audit = async (owner: Owner): Promise<AuditEntry[]> => auditOf((await open(keyOf(owner))).thread);

  async function locked(key: string, patience: number, work: (lost?: AbortSignal) => Promise<unknown>) {
    const held = await acquire(lock, key, patience);
    try {
      await work(held.lost);
    } finally {
      await held.release();
    }
  }

  /** A tool's timed-out or pending work may end when its request is long over. */
  function keepLateEnds(key: string, finished: Thread, saved: number): void {
    const keep = (event: ThreadEvent): void => {
      if (event.type !== 'late-end') return;
      locked(key, LATE_END_TIMEOUT, async (lost) => {
        const { thread, advance } = await open(key);
        if (!thread.calls.has(event.call)) return;
        thread.append(event);
        await advance({ next: () => undefined, run: async () => {} }, lost);
      }).catch(logError);
    };
    finished.events.slice(saved).forEach(keep);
    finished.subscribe(keep);
  }

  function answer(request: Request, owner: Owner, input: Input): Promise<Response> {
    const key = keyOf(owner);
    const { response, send, close, left } = eventResponse(request);
    return new Promise((respond, refuse) => {
      let publisher: Publisher | undefined;
      locked(key, busyTimeout, async (lost) => {
        // A request that was given up while it waited may by now be older than the thread.
        if (left.aborted) throw new Refusal(499, 'cancelled', 'The caller left.');
        const { thread, advance } = await open(key);
        const signal = lost ? AbortSignal.any([left, lost]) : left;
        const run = new Run({
          options,
          model,
          owner,
          input,
          thread,
          signal,
          publisher: (publisher = new Publisher(thread, input, send)),
        });
        publisher.start();
        respond(response);
        keepLateEnds(key, thread, await advance(run, lost));
        if (run.fault) publisher.fail(run.fault);
        else publisher.finish(run);
      })
        .catch((error) => {
          // Whichever of the two the client can still hear.
          refuse(error);
          if (publisher && !(error instanceof Refusal)) logError(error);
          const message = error instanceof Refusal ? error.message : 'The server failed. Its log says why.';
          publisher?.fail({ kind: 'server', message });
        })
        .finally(close);
    });
  }

  const handler = guarded(options, async ({ request, user: named, json }) => {
    const user = named();
    if (request.method === 'POST') {
      const input = readInput(await json());
      return answer(request, { user, threadId: input.threadId }, input);
    }
    const threadId = new URL(request.url).searchParams.get('threadId');
    if (request.method !== 'GET' || !threadId) {
      const message = 'POST a run, or GET with ?threadId= for its audit log.';
      throw new Refusal(405, 'wrong_method', message, { allow: 'GET, POST, OPTIONS' });
    }
    return Response.json({ calls: await audit({ user, threadId }) }, { headers: { 'cache-control': 'no-store' } });
  });

  const deleteThread = (owner: Owner): Promise<void> =>
    locked(keyOf(owner), busyTimeout, () => checkpointer.deleteThread(keyOf(owner)));
  return Object.assign(handler, { audit, deleteThread });
}
