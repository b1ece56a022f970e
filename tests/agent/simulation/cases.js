// What a simulated case is made of. The first value of each choice is the one that a failure shrinks to.
import fc from 'fast-check';

const weighted = (weights) =>
  fc.constantFrom(...Object.entries(weights).flatMap(([value, weight]) => Array(weight).fill(value)));

const call = fc.record({
  action: weighted({ rename: 5, add: 5, erase: 4, flag: 3, turn: 3, look: 1, submit: 2, missing: 1 }),
  /** Counts back through the ids that the request shows. */
  target: fc.constantFrom(0, 0, 0, 0, 0, 1, 1, 2),
  row: fc.constantFrom(1, 1, 2, 3),
  mistake: weighted({
    none: 40,
    'name-for-id': 6,
    'bad-input': 1,
    'broken-json': 1,
    'long-number': 1,
    placeholder: 1,
    impossible: 1,
  }),
  does: weighted({
    succeeds: 12,
    slow: 12,
    'large-result': 3,
    'returns-its-request': 1,
    throws: 1,
    'throws-slowly': 1,
    'gets-500': 1,
    'form-rejects': 1,
    'half-fails': 1,
    'cannot-tell': 1,
    'loses-response': 1,
    'gets-504': 1,
    hangs: 1,
    'ends-late': 2,
    'fails-late': 1,
    'quick-follow-up': 1,
    'slow-follow-up': 1,
    'failing-follow-up': 1,
    'changes-key': 1,
  }),
  /** It changes the data as it starts, and not when its server has answered. */
  optimistic: fc.boolean(),
  /** All but `exact` restore the whole record as it was when the call began. */
  undo: weighted({ restores: 4, exact: 3, slow: 2, 'fails-once': 1 }),
});

const reply = fc.record({
  fault: weighted({ none: 30, network: 1, server: 1, refusal: 1, 'cut-stream': 1, silence: 1, overflow: 1, length: 1 }),
  words: fc.constantFrom(0, 0, 0, 5, 5, 300),
  /** Milliseconds that the model takes. */
  delay: fc.constantFrom(10, 10, 2000),
  calls: fc.oneof(
    { weight: 4, arbitrary: fc.array(call, { minLength: 1, maxLength: 3 }) },
    { weight: 1, arbitrary: fc.constant([]) },
  ),
});

const move = fc.record({
  /** An event to wait for, or milliseconds. */
  after: fc.constantFrom(
    ...[0, 10, 150, 2500, 35_000],
    ...['request', 'request', 'reply', 'receipt', 'run-end', 'run-end'],
    ...['call-start', 'running', 'running', 'running', 'approval-request', 'approval-request'],
  ),
  /** Then this many turns of the microtask queue, for a move that needs no click. */
  ticks: fc.constantFrom(0, 0, 1, 3, 10),
  does: weighted({
    send: 4,
    approve: 6,
    decline: 1,
    edit: 8,
    'turn-page': 2,
    'open-record': 2,
    push: 1,
    remount: 2,
    'change-key': 1,
    detach: 1,
    lock: 1,
    stop: 2,
    retry: 1,
    undo: 2,
    reload: 2,
    'break-storage': 1,
  }),
  view: fc.constantFrom(0, 0, 1),
  edit: fc.constantFrom('rename', 'add', 'erase', 'flag'),
  row: fc.constantFrom(1, 2, 3),
});

/** One press of Undo, once the runs are over. */
const undo = fc.record({
  /** Counts back through the cards that offer it. */
  card: fc.constantFrom(0, 0, 1, 2, 'all'),
  editAt: weighted({ never: 5, before: 1, 'approval-request': 1, 'undo-start': 1, reverting: 1 }),
  approved: fc.constantFrom(true, true, true, false),
});

export const cases = fc.record({
  loop: weighted({ direct: 5, chat: 2, 'ag-ui': 1 }),
  ports: fc.constantFrom(
    ...[['doc'], ['doc', 'doc'], ['doc', 'table'], ['table']],
    ...[['keyless'], ['unrevised'], ['bare'], ['baretable']],
  ),
  /** How each load of a table goes, in turn. */
  loads: fc.array(weighted({ quick: 24, slow: 4, fails: 2, late: 1 }), { minLength: 4, maxLength: 4 }),
  contextTokens: fc.constantFrom(32_000, 32_000, 32_000, 2800, 2200),
  maxMessages: fc.constantFrom(undefined, undefined, undefined, 8),
  summaries: fc.boolean(),
  replies: fc.array(reply, { minLength: 1, maxLength: 3, size: 'max' }),
  moves: fc.array(move, { maxLength: 8, size: 'max' }),
  /** The user sends one more message at the end, which must be answered whatever has happened. */
  goesOn: fc.constantFrom(false, false, true),
  undos: fc.array(undo, { maxLength: 3, size: 'max' }),
});
