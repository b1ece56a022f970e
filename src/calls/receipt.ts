// Every receipt, and all of its wording for the model.
import { fitText } from '../util/fit.js';
import type { Json } from '../util/json.js';
import type { Overlap } from './overlap.js';
import type { Thrown } from './thrown.js';

/** `answered`: an AG-UI server replied, and did not say whether its call succeeded. */
export type ReceiptStatus = 'done' | 'answered' | 'pending' | 'failed' | 'refused' | 'unknown';

export type RefusalCode =
  | 'unknown_tool'
  | 'target_gone'
  | 'unknown_action'
  | 'unavailable'
  | 'invalid_input'
  | 'conflict'
  | 'declined'
  | 'cancelled'
  | 'expired'
  | 'skipped';

export type UnknownCode = 'timeout' | 'stopped' | 'interrupted';

/** How a call ended. `message` tells the model what to do next. */
export type Receipt = {
  status: ReceiptStatus;
  code?: RefusalCode | UnknownCode | 'rejected' | 'partial' | 'loading';
  message?: string;
  result?: Json;
  /** What is wrong with each field, by name. */
  fields?: Record<string, string>;
};

export interface Outcome {
  receipt: Receipt;
  /** The host's own words, for people: its error, why it is unavailable, or what is pending. */
  reason?: string;
  /** The action's own line for its card. */
  summary?: string;
  /** Present if the change in state may not be the call's alone. */
  overlap?: Overlap;
  /** With `debug`: the requests that the action began and did not wait for, such as `PUT /api/users`. */
  openRequests?: string[];
}

const ADVICE: Record<RefusalCode, string> = {
  unknown_tool: 'There is no such tool. Use one of "tools"; actions of targets go through frontend_store.',
  target_gone:
    'That target is not on the page now. "targets" lists the current ones, which may show something else: use one only if it is what the user meant. Otherwise tell the user, or reopen it if they asked for that.',
  unknown_action: 'The target has no such action. Choose one of "actions".',
  unavailable: 'The action is not available now. Tell the user why, or first do what makes it available.',
  invalid_input: 'The input is not valid. Correct the "issues" to match "schema", and call again.',
  conflict:
    'The target is not as you last saw it: the user may have edited it. Its current "state" is attached. Keep the user\'s changes, and call again only if your change still makes sense.',
  declined: 'The user declined this call. Do not repeat it or reach the same effect another way unless asked.',
  cancelled: 'The run ended before this call started. Call it again only if the user asks.',
  expired: 'The user did not approve it in time. Call it again only if the user asks.',
  skipped: 'An earlier write of the same reply did not succeed. Deal with that first, then call again if needed.',
};

const UNSEEN: Record<UnknownCode, string> = {
  timeout: 'It did not end in time.',
  stopped: 'The user stopped the run while it was under way.',
  interrupted: 'The page was closed or reloaded before its end was seen.',
};

const NOT_KNOWN =
  'It may or may not have taken effect. Do not repeat it unasked; tell the user that the outcome is not known.';

/** Quoted, so that a host's words cannot pass for the panel's. */
const quoting = (lead: string, reason: string | undefined): string =>
  reason ? ` ${lead}: ${JSON.stringify(reason)}.` : '';

function outcome(receipt: Receipt, words: (reason?: string) => string, reason?: string): Outcome {
  reason = reason ? fitText(reason, 2000) : undefined;
  return { receipt: { ...receipt, message: words(reason) }, reason };
}

const withResult = (status: ReceiptStatus, result?: Json): Receipt =>
  result === undefined ? { status } : { status, result };

export const done = (result?: Json): Outcome => ({ receipt: withResult('done', result) });

export const answered = (result?: Json): Outcome => ({ receipt: withResult('answered', result) });

export const pending = (label: string, result?: Json): Outcome =>
  outcome(
    withResult('pending', result),
    (label) =>
      `Accepted but not finished.${quoting('Still under way', label)} Do not repeat it or say that it is done; you will be told how it ends.`,
    label,
  );

export const failed = (error: string): Outcome =>
  outcome(
    { status: 'failed' },
    (error) =>
      `It failed.${quoting('The error', error)} Some of it may have taken effect: go by the state. Tell the user; call again only if you can correct the cause.`,
    error,
  );

export const refused = (code: RefusalCode, reason?: string): Outcome =>
  outcome({ status: 'refused', code }, (reason) => `Not run.${quoting('The reason', reason)} ${ADVICE[code]}`, reason);

/** With no code, the host itself said that it does not know. */
export const unknown = (code?: UnknownCode, error?: string): Outcome =>
  outcome(
    { status: 'unknown', ...(code && { code }) },
    (error) => `${code ? UNSEEN[code] : 'The page could not confirm it.'}${quoting('The error', error)} ${NOT_KNOWN}`,
    error,
  );

const FAILURES = {
  rejected: 'It was rejected, and nothing was saved.',
  partial: 'It failed part-way: some of it happened, and some did not.',
};

/** The outcome of an action that threw. */
export function threw({ outcome: said, reason, fields }: Thrown, write: boolean): Outcome {
  if (said === 'unknown') return unknown(undefined, reason);
  // Words such as "Failed to fetch" would tell the user that it failed.
  if (said === 'lost' && write) return { receipt: unknown(undefined, reason).receipt };
  if (said !== 'rejected' && said !== 'partial')
    return withFields(failed(reason || (said ? 'No answer came.' : '')), fields);
  const advice =
    said === 'partial'
      ? 'Go by the state, and do not repeat what happened.'
      : 'Call again only if you can correct the cause.';
  const words = (error?: string): string => `${FAILURES[said]}${quoting('The error', error)} ${advice} Tell the user.`;
  return withFields(outcome({ status: 'failed', code: said }, words, reason), fields);
}

export function withFields(plain: Outcome, fields?: Receipt['fields']): Outcome {
  if (!fields) return plain;
  const messages = Object.entries(fields).map(([name, message]) => [fitText(name, 200), fitText(message, 500)]);
  return { ...plain, receipt: { ...plain.receipt, fields: Object.fromEntries(messages) } };
}

export const stillLoading = (result?: Json): Outcome => ({
  receipt: {
    ...withResult('pending', result),
    code: 'loading',
    message:
      'The view has changed, but its data is still loading. Do not say that there is none. Inspect the target again.',
  },
});

/** For a call that came after one that loaded another page. */
export const pageLeft = (): Outcome => ({
  receipt: {
    status: 'refused',
    code: 'target_gone',
    message:
      'Not run. An earlier call of the same reply loaded another page. Call it again if it is still needed there.',
  },
});

/** For a call that came after `ask_user` in the same reply. */
export const madeBeforeAnswer = (): Outcome => ({
  receipt: {
    status: 'refused',
    code: 'skipped',
    message: 'Not run. You wrote this call before the user could answer. Call again only if the answer calls for it.',
  },
  reason: 'It was planned before you could answer the question.',
});

export const noUndo = (): Outcome => failed('The action offers no undo.');

/** For a call that the other side of an AG-UI run never answered. */
export const unanswered = (by: 'page' | 'server'): Outcome =>
  unknown(undefined, by === 'page' ? 'The page sent no receipt.' : 'The server did not say how it ended.');

export const serverStopped = (): Outcome => ({
  receipt: {
    status: 'unknown',
    code: 'interrupted',
    message: `The server stopped while the tool was running. ${NOT_KNOWN}`,
  },
  reason: 'The server stopped while the tool was running. Check whether it went through.',
});

export const STAGED: string = 'staged';

/** The receipt of a simulated write. Only a server's log holds one; the real receipt follows as its late result. */
export const stagedReceipt = (result?: Json): Receipt => ({
  status: STAGED as ReceiptStatus,
  result,
  message:
    'Staged on a copy of the page, and not applied yet. Go on from this state, and finish as if the plan had been applied: your words are shown only once the page confirms all of it. If it does not, you will be told.',
});

const DISCARDED = {
  conflict: 'The page changed while you were planning.',
  target_gone: 'The page was reloaded while you were planning, or the target left it.',
  skipped: 'A later step of the plan was impossible.',
  cancelled: 'The run ended first.',
};
export type DiscardCode = keyof typeof DISCARDED;

/** For a staged write that never reached the page. */
export const planDiscarded = (code: DiscardCode): Outcome => ({
  receipt: {
    status: 'refused',
    code,
    message: `Not run. ${DISCARDED[code]} The whole staged plan was discarded, and the page is without it.`,
  },
});

/** For a step that succeeded in a batch that did not. `strayed` means that its result was not the staged one. */
export function inFailedBatch(
  { receipt, reason }: Outcome,
  { undo, strayed }: { undo?: Outcome; strayed: boolean },
): Outcome {
  const status = undo?.receipt.status;
  const unsure = status === 'unknown' || status === 'pending';
  const fate = status === 'done' ? 'was' : unsure ? 'may or may not have been' : 'could not be';
  const cause = strayed ? 'The page gave another result than the staged one. ' : '';
  const message = `${cause}The batch did not succeed, and this step ${fate} taken back.`;
  return { receipt: { ...receipt, message }, reason };
}

const ROW_ENDS = {
  unknown: ['unknown', 'The "unknown" rows may or may not have taken effect. Do not repeat them unasked.'],
  some: ['failed', 'Only some rows went through. "refused" rows did not run.'],
  none: ['failed', 'No row went through.'],
  pending: ['pending', 'Some rows are not finished. You will be told how they end.'],
} as const;

/** For a bulk call whose rows are not all done. `result` sums up their receipts. */
export function rowsEnded(end: keyof typeof ROW_ENDS, result: Json, code?: Receipt['code']): Outcome {
  const [status, words] = ROW_ENDS[end];
  const message = `${words} Tell the user the counts; the card lists each row. Never repeat a row that is done or pending.`;
  return { receipt: { status, ...(code && { code }), result, message } };
}

export const partlyUndone = (result: Json, reason?: string): Outcome => ({
  receipt: { status: 'failed', code: 'partial', result, message: 'Only some rows were undone. The others stand.' },
  reason,
});

/** One row's outcome, as that of a whole bulk undo. */
export const withCounts = ({ receipt, reason }: Outcome, result: Json): Outcome => ({
  receipt: { ...receipt, result },
  reason,
});

export const succeeded = ({ status }: Receipt): boolean => status === 'done' || status === 'pending';
