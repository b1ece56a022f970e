import { outcomeOf, type CallRecord } from '../agent/call-records.js';
import { toolOutput } from '../agent/window-entry.js';
import type { Port, Tool } from '../port/types.js';
import { STORE_TOOL } from '../targets/check-port.js';
import type { Json } from '../util/json.js';
import type { Issue } from '../calls/parse-call.js';
import type { Receipt } from '../calls/receipt.js';
import { Driver } from './driver.js';
import { listed, mountedNow } from './target-names.js';

export interface CallOptions {
  /** The user's answer, should the action ask. Default: true. */
  approve?: boolean;
  /** Which of several registered ports of one name. */
  key?: string;
}

export interface CallResult {
  /** As the model gets it. */
  receipt: Receipt;
  /** The state after the action, as the model gets it. Absent if the action did not run, or its target left. */
  state?: Json;
  /** With `invalid_input`. */
  issues?: Issue[];
  /** The host's own words: its error, why the action is unavailable, or what is pending. */
  reason?: string;
  /** The question that the user was asked, true if it had no words, and false if there was none. */
  asked: string | boolean;
  /** The last receipt, once pending work has ended. */
  settled(): Promise<Receipt>;
  /** Takes the call back as the Undo button does. Rejects if the action offered no undo. */
  undo(): Promise<Receipt>;
}

/**
 * Calls an action as the agent would: the input is copied as JSON, checked and approved, and the end is a receipt.
 * `port` is a port object, or the name of one that is registered on the document. Rejects only for a mistake in the
 * test or a malformed port.
 * @example
 * const { receipt, state } = await callPort(chartPort, 'setTimeframe', { timeframe: '1w' });
 */
export async function callPort(
  port: Port | string,
  action: string,
  input?: unknown,
  { approve = true, key }: CallOptions = {},
): Promise<CallResult> {
  const driver = new Driver({ ports: typeof port === 'string' ? undefined : [port] });
  const { targets } = driver;
  const name = typeof port === 'string' ? port : port.name;
  const [target, ...others] = targets.list().filter((t) => t.port.name === name && (key ?? t.key) === t.key);
  if (!target) throw new Error(`Port ${listed([{ name, key }])} is not mounted. Mounted: ${mountedNow(targets)}.`);
  if (others.length)
    throw new Error(`Several ports are named "${name}": give a "key". Mounted: ${mountedNow(targets)}.`);

  const args = { op: 'invoke', target: target.id, action, input };
  return resultOf(await driver.call({ name: STORE_TOOL, arguments: args }, approve), driver);
}

/**
 * `callPort` for a plain tool. Its `call.waitFor` sees the ports that are registered on the document.
 * @example
 * const { receipt } = await callTool(getQuote, { symbol: 'ACME' });
 */
export async function callTool(
  tool: Tool,
  input?: unknown,
  { approve = true }: Pick<CallOptions, 'approve'> = {},
): Promise<CallResult> {
  const driver = new Driver({ ports: typeof document === 'undefined' ? [] : undefined, tools: [tool] });
  return resultOf(await driver.call({ name: tool.name, arguments: input }, approve), driver);
}

function resultOf(record: CallRecord, driver: Driver): CallResult {
  const end = record.end!;
  return {
    ...(toolOutput(end) as { receipt: Receipt }),
    reason: end.reason,
    asked: record.asked?.question ?? Boolean(record.asked),
    settled: async () => outcomeOf(await driver.settled(record))!.receipt,
    async undo() {
      const undone = await driver.undo(record);
      if (!undone) throw new Error(`"${end.subject.name}" has no undo on offer: its run must call call.undo(revert).`);
      return undone.receipt;
    },
  };
}
