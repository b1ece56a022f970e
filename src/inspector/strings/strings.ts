import { CALL_WORDS } from '../../ui/call-status.js';
import { TRACE_FAULTS } from '../../storage/read-trace.js';
import { ZH } from './strings.zh.js';

/** `{name}` is filled in. In a text with `|`, the first half is for an `n` of one. */
const EN = {
  inspector: 'Agent inspector',
  timeline: 'Timeline',
  calls: 'Calls',
  ports: 'Ports',
  search: 'Search',
  searchHint: 'Search messages, calls and states',
  filter: 'Filter',
  all: 'All',
  requests: 'Requests',
  writes: 'Writes',
  problems: 'Problems',
  follow: 'Follow the latest',
  import: 'Import a trace',
  export: 'Export the trace',
  close: 'Close',
  dismiss: 'Dismiss',
  details: 'Details',
  resize: 'Resize the list',
  viewingTrace: 'Trace {name}, exported {when}',
  backToLive: 'Back to live',
  exportFailed: 'The trace could not be exported: {detail}',
  copyByHand: 'The browser gave no access to the clipboard. Copy the text from here.',
  noSource: 'Nothing to inspect yet',
  noSourceHelp: 'Set "for" to the id of an <agent-panel>, or import a trace or drop one here.',
  noPanelHelp: 'No <agent-panel> on the page has the id "{id}".',
  noEvents: 'Waiting for the first message',
  noEventsHelp: 'Each request, reply and call appears here as it happens.',
  noCalls: 'No calls yet',
  noPorts: 'No ports or tools',
  noPortsHelp: "Register a port, and check that it is inside the panel's scope.",
  noMatches: 'Nothing matches',
  clearFilters: 'Clear the search and the filter',
  matchCount: '{n} match|{n} matches',
  runCount: '{n} run|{n} runs',
  requestCount: '{n} request|{n} requests',
  callCount: '{n} call|{n} calls',
  messageCount: '{n} message|{n} messages',
  retryCount: '{n} retry|{n} retries',
  droppedCount: '{n} message removed|{n} messages removed',
  imageCount: '{n} image|{n} images',
  hintCount: '{n} hint|{n} hints',
  tokensIn: '{n} in',
  tokensOut: '{n} out',
  tokensCached: '{n} cached',
  estimated: 'estimated',

  name: 'Name',
  status: 'Status',
  tokens: 'Tokens',
  time: 'Time',
  waterfall: 'Waterfall',
  started: 'Started',
  run: 'Run {n}',
  step: 'Step {n}',
  summary: 'Summary',
  trim: 'Trim',
  retried: '(retry)',
  server: 'the server',
  ranOn: 'Ran on',
  noReplyGiven: 'no reply',
  notSent: 'not sent',
  running: 'running',
  queued: 'queued',
  ...CALL_WORDS,
  timing: 'Timing',
  wholeTime: 'Total',
  retryingTime: 'Failed attempts',
  waitingTime: 'To first token',
  streamingTime: 'Streaming',
  checkingTime: 'Checks',
  approvalTime: 'Waiting for approval',
  runningTime: 'Running',
  pendingTime: 'Pending work',

  request: 'Request',
  reply: 'Reply',
  events: 'Events',
  messages: 'Messages',
  new: 'new',
  changed: 'changed',
  newSince: '{n} new since the last request',
  budget: 'Estimated budget',
  budgetUse: '~{used} of {limit} tokens',
  instructions: 'Instructions',
  tools: 'Tools',
  digest: 'Page digest',
  history: 'History',
  body: 'Whole body',
  rawJson: 'Raw JSON',
  result: 'Result',
  copy: 'Copy',
  copyJson: 'Copy JSON',
  copyCurl: 'Copy as curl',
  copied: 'Copied',
  showEarlier: 'Show {n} earlier',
  showMore: 'Show {n} more',
  showAll: 'Show all {n} characters',
  stubbed: "This payload was cut to keep the thread's log within its limit.",
  neverSent: 'The run ended before a request could be sent.',
  trimmedBefore: 'Trimmed before this request: {n} message removed.|Trimmed before this request: {n} messages removed.',
  seeTrim: 'See what was lost',
  trimByTokens: 'The request would have passed context-tokens.',
  trimByMessages: 'The request would have had too many messages.',
  trimByProvider: 'The provider refused the request as too long.',
  removed: 'Removed messages',
  shortened: 'Shortened messages, as they were',
  noSummary: 'No summary was made of them.',
  noReply: 'The reply has not ended yet.',
  text: 'Text',
  reasoning: 'Reasoning',
  finishReason: 'Finish reason',
  error: 'Error',
  attempt: 'Attempt {n}',
  nextAttempt: 'tried again after {delay}',
  providerJson: "The provider's JSON",
  interrupted: 'The page was closed or reloaded during this run.',

  target: 'Target',
  key: 'Key',
  revision: 'Revision',
  caller: 'Called by',
  callId: 'Call id',
  approval: 'Approval',
  notAsked: 'not asked',
  approvedByUser: 'approved by the user',
  declinedByUser: 'declined by the user',
  declinedByMessage: 'declined by a new message',
  cancelledByStop: 'cancelled by Stop',
  cancelledByReload: 'cancelled by a reload',
  forgiven: 'Forgiven',
  asWritten: 'Arguments as written',
  asValidated: 'Input as validated',
  receipt: 'Receipt',
  toldModel: 'Sent with the receipt',
  lateEnd: 'Late end',
  undo: 'Undo',
  stateChange: 'State change',
  noChange: 'The state did not change.',
  noStateAfter: 'The target left while the action ran, so there is no state after it.',
  before: 'State before',
  after: 'State after',
  was: 'was',
  now: 'now',

  live: 'live',
  tool: 'tool',
  seen: 'last seen',
  gone: 'gone',
  withdrawn: 'withdrawn',
  detached: 'detached',
  'new-key': 'new key',
  refused: 'refused',
  withdrawnHelp: 'The host aborted its signal.',
  detachedHelp: 'Its element left the document.',
  'new-keyHelp': 'Its key changed, so the port goes on under a new id.',
  recordedPort: 'As the model last saw it in this trace.',
  state: 'State',
  actions: 'Actions',
  schema: 'Input schema',
  readOnly: 'read-only',
  asks: 'may ask',
  unavailable: 'unavailable',
  input: 'Input for {action}',
  runAction: 'Run',
  runHelp: 'It runs for real. Approvals open in the panel.',
  notJson: 'The input is not valid JSON: {detail}',
  notRun: 'It was stopped before its turn.',
  openCall: 'Open the call',
  hintPort: 'The port has no useful description. The model picks targets by it.',
  hintAction: '"{action}" has no useful description.',
  hintFields: '"{action}" has fields with no description: {fields}.',
  hintAsync: 'inspect() returns a promise. It must return the state itself.',
  hintStateCut: 'The state has {n} characters, and the model sees 16,000. Return less, and offer a search action.',
  hintStateLarge:
    'The state takes about {n} tokens, so the digest cuts it and the model may need a step to inspect it.',
  ...TRACE_FAULTS,
};

export type InspectorStrings = typeof EN;
/** A number stands for `{n}`. */
export type InspectorTranslate = (
  key: keyof InspectorStrings,
  values?: number | Record<string, string | number>,
) => string;

const NUMBER = new Intl.NumberFormat('en');
export const count = (n: number): string => NUMBER.format(n);

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });
/** For a narrow column: 8.8K, 124K. */
export const compact = (n: number): string => COMPACT.format(n);

export const duration = (ms: number): string =>
  ms < 1000 ? `${Math.round(ms)} ms` : ms < 60_000 ? `${(ms / 1000).toFixed(2)} s` : `${(ms / 60_000).toFixed(1)} min`;

export const clock = (at: number): string => new Date(at).toLocaleTimeString('en-GB');

/** Local time, in the order of ISO 8601. */
export const dateTime = (iso: string): string => new Date(iso).toLocaleString('sv');

export function translator(lang: string, own?: Partial<InspectorStrings>): InspectorTranslate {
  const built = lang === 'zh' ? ZH : EN;
  return (key, given = {}) => {
    const values = typeof given === 'number' ? { n: given } : given;
    const text = own?.[key] ?? built[key];
    if (!text.includes('{')) return text;
    const [one, many = one] = text.split('|');
    return (values.n === 1 ? one : many)!.replace(/\{(\w+)\}/g, (_, name: string) => {
      const value = values[name] ?? '';
      return typeof value === 'number' ? count(value) : value;
    });
  };
}
