// Cases that chance brings too seldom. They have the numbers -1, -2 and so on.
const call = (action, does = 'succeeds', undo = 'restores') => ({
  action,
  does,
  undo,
  target: 0,
  row: 1,
  mistake: 'none',
});
const move = (after, does, edit = 'add') => ({ after, does, edit, ticks: 0, view: 0, row: 1 });
const undo = (editAt = 'never') => ({ card: 0, editAt, approved: true });
const plan = (ports, calls, fields) => ({
  ...{ loop: 'direct', ports, loads: ['quick'], contextTokens: 32_000, moves: [], undos: [] },
  replies: [{ calls }],
  ...fields,
});

export const RARE_CASES = [
  // The digest has no room for the state of a port with no revision, and the user edits it.
  plan(Array(8).fill('bare'), [call('add')], { contextTokens: 2200, moves: [move('request', 'edit')] }),
  // The user edits while a call waits for a page of rows.
  plan(['table'], [call('add')], {
    loads: ['quick', 'slow'],
    moves: [move('request', 'turn-page'), move(150, 'edit')],
  }),
  // The page reloads just after an approval.
  plan(['doc'], [call('erase', 'slow')], { moves: [move(150, 'approve'), move(0, 'reload')] }),
  // The user turns the page while a call's start is being stored.
  plan(['table'], [call('flag')], { moves: [move('call-start', 'turn-page')] }),
  // The user deletes the row that a call is failing to delete.
  plan(['doc'], [call('erase', 'throws-slowly')], { moves: [move(150, 'approve'), move('running', 'edit', 'erase')] }),
  // An edit during the second call outlasts the undo of that call.
  plan(['doc'], [call('add'), call('add', 'slow', 'exact')], { moves: [move(60, 'edit')], undos: [undo(), undo()] }),
  // The user edits during the first of two undos.
  plan(['doc'], [call('add'), call('add', 'succeeds', 'slow')], { undos: [undo('reverting'), undo()] }),
  // The model repeats a write that timed out, on a new mounting.
  plan(['doc'], [], {
    replies: [{ calls: [call('add', 'hangs')] }, { calls: [call('add')] }],
    moves: [move('running', 'remount')],
  }),
  // That write succeeds while the model is repeating it.
  plan(['doc'], [], {
    replies: [{ calls: [{ ...call('add', 'ends-late'), optimistic: true }] }, { calls: [call('add')], delay: 2000 }],
  }),
];
