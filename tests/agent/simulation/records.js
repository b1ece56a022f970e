// The app's data. A record is the list of operations made on it, so the referee knows who made each change.
export const PASSWORD = 'hunter2-pass';

function apply(rows, { kind, id, name }) {
  if (kind === 'add') return [{ id, name, flagged: false }, ...rows];
  if (kind === 'erase') return rows.filter((row) => row.id !== id);
  const edited = (row) => (kind === 'rename' ? { ...row, name } : { ...row, flagged: !row.flagged });
  return rows.map((row) => (row.id === id ? edited(row) : row));
}

export class DataRecord {
  revision = 0;
  /** How many changes anyone but the agent has made. */
  edits = 0;
  /** Each is `{kind, id, name, call}`. One with no `call` is an edit, and has its time in `at`. */
  operations = [];
  #lastId = 3;

  constructor(key) {
    this.key = key;
    this.rows = this.first = [1, 2, 3].map((id) => ({ id, name: `${key}${id}`, flagged: false }));
  }

  /** Returns the operation, unless its row does not exist. */
  change(fields) {
    const operation = fields.kind === 'add' ? { ...fields, id: ++this.#lastId } : fields;
    if (operation.kind !== 'add' && !this.rows.some(({ id }) => id === operation.id)) return;
    if (!operation.call) this.edits++;
    this.restore([...this.operations, operation]);
    return operation;
  }

  restore(operations) {
    this.operations = operations;
    this.rows = operations.reduce(apply, this.first);
    this.revision++;
  }
}
