// Operations that a server has staged: check them all, ask once, then apply all or take back those applied.
import type { CallContext } from '../calls/call-context.js';
import type { ApprovalRequestEvent, Decision, ReceiptEvent } from '../calls/call-events.js';
import { read } from '../targets/describe.js';
import { diff } from '../util/diff.js';
import type { Json } from '../util/json.js';
import { failed, refused, succeeded } from '../calls/receipt.js';
import { obstacle, resolveCall, type Ending, type Resolved } from '../calls/resolve-call.js';
import { approvalFor, checkInput, runCalls } from '../calls/run-calls.js';
import type { ExpectedRevisions } from '../targets/shown.js';
import { snapshot } from '../util/snapshot.js';
import { outcomeOf, type CallRecord } from '../agent/call-records.js';
import type { BatchEndEvent } from '../agent/events.js';
import type { RunOptions } from '../agent/run.js';

type Request = CallRecord['request'];
type Checked =
  { ending: Ending } | { ending?: undefined; input: Json; ask?: Pick<ApprovalRequestEvent, 'why' | 'question'> };

const NEVER = new AbortController().signal;

/** Records exactly one receipt for each request. `results` are those that the plan was built on, by the server's ids. */
export async function runBatch(
  requests: Request[],
  results: Record<string, Json>,
  revisions: ExpectedRevisions,
  { thread, calls: context }: Pick<RunOptions, 'thread' | 'calls'>,
): Promise<void> {
  const calls = requests.map((request) => resolveCall(request, context, revisions, []));
  const ids = requests.map(({ id }) => id);
  const refuse = (index: number, ending: Ending): void => {
    const { subject, input } = calls[index]!;
    context.record({ type: 'receipt', call: ids[index]!, subject, input, data: {}, duration: 0, ...ending });
  };
  const end = (status: BatchEndEvent['status']): void => thread.append({ type: 'batch-end', status });
  thread.append({ type: 'batch', calls: ids });

  const { endings, approved } = await admit(calls, ids[0]!, revisions, context);
  if (endings) {
    endings.forEach((ending, index) => refuse(index, ending));
    return end('failed');
  }

  const approve: CallContext['approve'] = approved ? async () => 'approved' : context.approve;
  const receipts: ReceiptEvent[] = [];
  let broken = false;
  for (const [index, request] of requests.entries()) {
    if (broken) {
      refuse(index, refused('skipped'));
      continue;
    }
    const [event] = (await runCalls([request], revisions, { ...context, approve })) as [ReceiptEvent];
    const planned = results[request.toolCallId!];
    receipts.push(event);
    // Later operations name what this one was to return, such as a new id.
    broken = !succeeded(event.receipt) || (planned !== undefined && diff(planned, event.receipt.result).length > 0);
  }
  if (broken) await takeBack(receipts, context);
  const confirmed = ids.every((id) => outcomeOf(thread.calls.get(id)!)?.receipt.status === 'done');
  end(broken ? 'failed' : confirmed ? 'done' : 'pending');
}

/** With `endings`, nothing may run. */
async function admit(
  calls: Resolved[],
  first: string,
  revisions: ExpectedRevisions,
  context: CallContext,
): Promise<{ endings?: Ending[]; approved?: boolean }> {
  const listed: (NonNullable<ApprovalRequestEvent['batch']>[number] & { why?: string })[] = [];
  for (const [index, call] of calls.entries()) {
    const checked = await check(call, index === 0, revisions, context);
    if (checked.ending)
      return { endings: calls.map((other) => (other === call ? checked.ending : refused('skipped'))) };
    listed.push({ subject: call.subject, input: checked.input, ...checked.ask });
  }
  if (!listed.some(({ why }) => why)) return {};
  const decision = await context.approve({
    type: 'approval-request',
    call: first,
    why: listed.some(({ why }) => why === 'repeat') ? 'repeat' : 'confirm',
    ...(listed.length > 1
      ? { subject: listed[0]!.subject, batch: listed.map(({ why, ...operation }) => operation) }
      : { subject: listed[0]!.subject, input: listed[0]!.input, question: listed[0]!.question }),
  });
  if (decision !== 'approved') return { endings: calls.map(() => refused(decision)) };
  const hindrances = calls.map((call, index) => hindranceOf(call, index === 0, revisions, context));
  return hindrances.some(Boolean)
    ? { endings: hindrances.map((ending) => ending ?? refused('skipped')) }
    : { approved: true };
}

/** An earlier operation may be what makes a later one available, so that is left to its turn. */
function hindranceOf(
  call: Resolved,
  isFirst: boolean,
  revisions: ExpectedRevisions,
  context: CallContext,
): Ending | undefined {
  if (context.signal.aborted) return refused('cancelled');
  if ('ending' in call) return call.ending;
  const action = isFirst ? call.action : { ...call.action, available: undefined };
  return obstacle({ ...call, action }, context, revisions);
}

async function check(
  call: Resolved,
  isFirst: boolean,
  revisions: ExpectedRevisions,
  context: CallContext,
): Promise<Checked> {
  const ending = hindranceOf(call, isFirst, revisions, context);
  if (ending || 'ending' in call) return { ending: ending! };
  const checked = await checkInput(call, [], context.signal);
  if (!('value' in checked)) return { ending: checked };
  const input = snapshot(checked.value);
  return { input, ask: approvalFor(call, checked.value, input, context) };
}

/** Newest first, as far as it goes. Stop does not end it, since half a batch is the one thing not to leave behind. */
async function takeBack(receipts: ReceiptEvent[], context: CallContext): Promise<void> {
  const applied = receipts.filter(({ subject, receipt }) => subject.write && succeeded(receipt));
  const answers = new Map<string, Promise<Decision> | Decision>();
  // A failed action may move the revision and nothing else. Where the state has changed too, the user decides, once.
  async function approve(request: ApprovalRequestEvent): Promise<Decision> {
    const { id } = request.subject.target!;
    const left = applied.find(({ call }) => call === request.call)!.data.state;
    if (!answers.has(id)) {
      answers.set(id, diff(left, read(context.targets.get(id)!).state).length ? context.approve(request) : 'approved');
    }
    return answers.get(id)!;
  }
  const undoing = { ...context, signal: NEVER, interrupt: NEVER, approve };
  for (const { call } of applied.toReversed()) {
    if (!context.undos?.has(call))
      return context.record({ type: 'undo', call, ...failed('The action offers no undo.') });
    const [receipt] = await context.undos.undo([call], undoing);
    if (receipt?.status !== 'done') return;
  }
}
