import type { LateEndEvent } from '../../calls/call-events.js';
import { guarded, type Handler } from '../guards.js';
import { logError, Refusal, SERVER_FAILED } from '../refusal.js';
import type { CheckpointedThread } from './checkpoints.js';
import { eventResponse } from './event-response.js';
import { runGraph } from './graph.js';
import { checkOptions, modelOf, type AgentOptions, type Owner } from './options.js';
import { closeAbandoned } from './pending-work.js';
import { publicFault } from './public-faults.js';
import { Publisher } from './publisher.js';
import { readInput, type Input } from './run-input.js';
import { Run } from './run.js';
import { threadApi, type ThreadApi } from './thread-api.js';
import { Threads, type ThreadName } from './threads.js';

export type AgentHandler = Handler & ThreadApi;

const LATE_RESULT_TIMEOUT = 600_000;

/**
 * The agent's loop as an AG-UI endpoint. POST runs it. With `?threadId=`, GET reads a thread's audit log and DELETE
 * deletes the thread. Throws at once for a bad option.
 * @example
 * const agent = createAgent({ upstream, apiKey, model: 'gpt-5', checkpointer, authorize: userOfRequest });
 * app.all('/agent', (c) => agent(c.req.raw, c.env));
 */
export function createAgent(options: AgentOptions): AgentHandler {
  checkOptions(options);
  const model = modelOf(options);
  const threads = new Threads(options);
  const { pending } = threads;
  const { nameOf, ...api } = threadApi(threads, options);

  function storeLateResult(name: ThreadName, event: LateEndEvent): void {
    async function store(stored: CheckpointedThread): Promise<void> {
      // The thread may have been deleted meanwhile, or its request may have stored the result.
      const record = stored.thread.calls.get(event.call);
      if (record && JSON.stringify(record.lateEnd?.receipt) !== JSON.stringify(event.receipt))
        stored.thread.append(event);
      await stored.save();
    }
    threads
      .use(name, store, LATE_RESULT_TIMEOUT)
      .finally(() => pending.release(event.call))
      .catch(logError);
  }

  function answer(request: Request, owner: Owner, input: Input): Promise<Response> {
    const name = nameOf('run', owner);
    const { response, send, close, left } = eventResponse(request);
    return new Promise((respond, refuse) => {
      let publisher: Publisher | undefined;
      async function work(stored: CheckpointedThread, lost?: AbortSignal): Promise<void> {
        // A request that was given up while it waited may by now be older than the thread.
        if (left.aborted) throw new Refusal(499, 'cancelled', 'The caller left.');
        closeAbandoned(stored.thread, await pending.abandoned(stored.thread));
        const signal = lost ? AbortSignal.any([left, lost]) : left;
        const started = new Publisher(stored.thread, input, send);
        const run = new Run({ options, model, owner, input, stored, pending, signal, publisher: started });
        (publisher = started).start();
        respond(response);
        try {
          await runGraph(run, () => stored.save(), lost);
        } finally {
          run.end((event) => storeLateResult(name, event));
        }
        if (!run.fault) return publisher.finish(run);
        logError(`A model request failed (${run.fault.kind}):`, run.fault.message);
        publisher.fail(publicFault(run.fault));
      }
      threads
        .use(name, work)
        .catch((error) => {
          if (!publisher) return refuse(error);
          logError(error);
          publisher.fail({ kind: 'server', message: SERVER_FAILED });
        })
        .finally(close);
    });
  }

  const handler = guarded(options, async (admitted) => {
    const { request } = admitted;
    const user = admitted.user();
    threads.sweep();
    if (request.method === 'POST') {
      const input = readInput(await admitted.json());
      return answer(request, { user, threadId: input.threadId }, input);
    }
    const threadId = new URL(request.url).searchParams.get('threadId');
    const init = { headers: { 'cache-control': 'no-store' } };
    if (threadId && request.method === 'GET')
      return Response.json({ calls: await api.audit({ user, threadId }) }, init);
    if (threadId && request.method === 'DELETE') {
      return Response.json({ deleted: await api.deleteThread({ user, threadId }) }, init);
    }
    const message = 'POST a run. With ?threadId=, GET its audit log or DELETE it.';
    throw new Refusal(405, 'wrong_method', message, { allow: 'GET, POST, DELETE, OPTIONS' });
  });
  return Object.assign(handler, api);
}
