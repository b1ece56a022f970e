// What a simulated case is made of. The first value of each choice is the one that a failure shrinks to.
import fc from 'fast-check';

const weighted = (weights) =>
  fc.constantFrom(...Object.entries(weights).flatMap(([value, weight]) => Array(weight).fill(value)));

const call = fc.record({
  action: weighted({ save: 6, erase: 3, look: 1, submit: 2, missing: 1 }),
  /** Counts back through the ids that the request shows. */
  target: fc.constantFrom(0, 0, 0, 0, 1, 1, 2),
  mistake: weighted({ none: 16, 'name-for-id': 3, 'bad-input': 1, 'broken-json': 1 }),
  does: weighted({
    succeeds: 6,
    slow: 3,
    'large-result': 3,
    throws: 1,
    'throws-slowly': 1,
    'cannot-tell': 1,
    hangs: 1,
    'ends-late': 1,
    'fails-late': 1,
    'quick-follow-up': 1,
    'slow-follow-up': 1,
    'failing-follow-up': 1,
    'changes-key': 1,
  }),
});

const reply = fc.record({
  fault: weighted({ none: 20, network: 1, server: 1, refusal: 1, 'cut-stream': 1, silence: 1, overflow: 1, length: 1 }),
  words: fc.constantFrom(0, 0, 5, 300),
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
    ...['call-start', 'call-start', 'approval-request', 'approval-request', 'approval-request'],
  ),
  /** Then this many turns of the microtask queue. */
  ticks: fc.constantFrom(0, 0, 1, 3, 10),
  does: weighted({
    send: 5,
    approve: 6,
    decline: 1,
    edit: 3,
    remount: 2,
    'change-key': 2,
    detach: 1,
    lock: 1,
    stop: 2,
    retry: 1,
    undo: 2,
    reload: 2,
    'break-storage': 1,
  }),
  view: fc.constantFrom(0, 0, 1),
});

export const cases = fc.record({
  ports: fc.constantFrom(['doc'], ['doc', 'form'], ['doc', 'doc']),
  contextTokens: fc.constantFrom(32_000, 2600, 2000),
  maxMessages: fc.constantFrom(undefined, undefined, 8),
  summaries: fc.boolean(),
  replies: fc.array(reply, { minLength: 1, maxLength: 7, size: 'max' }),
  moves: fc.array(move, { maxLength: 12, size: 'max' }),
});
