// Compares a card with the one operation that its call made.
const FIELDS = { rename: 'name', flag: 'flagged' };

function isMade({ path, rows, before, after }, { kind, id, name } = {}) {
  const [top, index, field] = path;
  if (top === 'total') return kind === 'add' || kind === 'erase';
  if (top !== 'rows' || index === undefined) return false;
  if (field) return field === FIELDS[kind] && rows[0].id === String(id) && (kind === 'flag' || after === name);
  return before === undefined ? kind === 'add' && after.id === id : kind === 'erase' && before.id === id;
}

/** What is untrue on the card of `call`. `isCalm`: nothing has come between any call and its card. */
export function* cardFaults({ status, changes, undo, undoable }, call, isCalm) {
  const { made, view } = call;
  for (const change of changes) {
    if (!isMade(change, made)) yield `claims a change that it did not make: ${JSON.stringify(change)}`;
  }
  const isVisible = made && !view.isTable && view.record === call.record;
  if (isCalm && isVisible && status === 'done' && !undo && !changes.length) yield 'does not show its change';
  if (status === 'undone' && !call.reverted) yield 'says Undone, though it was not';
  if (undoable && call.reverted && status === 'undone') yield 'offers Undo again';
  if (undo?.receipt.status === 'failed' && view?.instance === call.ranOn && !undoable) yield 'lost Undo by trying it';
}
