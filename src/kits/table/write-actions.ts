// The actions of a table that change one row, with no dialog.
import type { Action, Call } from '../../port/types.js';
import { confirmSaved, rejectInvalid } from '../evidence.js';
import {
  differingFields,
  hasValues,
  recordTitle,
  objectSchema,
  parse,
  pick,
  shapeOf,
  type Values,
} from '../records.js';
import { currentValue } from '../source.js';
import { titled } from '../words.js';
import type { TablePortOptions } from './options.js';
import type { TableRows } from './table-rows.js';
import { ID } from './view-actions.js';

export function writeActions(options: TablePortOptions, rows: TableRows): Record<string, Action | undefined> {
  const { rowKey = 'id', schema, create, update, remove, find, load } = options;
  const { properties, required } = shapeOf(schema);
  if ((create || update) && !properties)
    throw new Error(`Table "${options.name}" needs a "schema" of the fields to set.`);
  const count = (): number => currentValue(options.total) ?? rows.shown().length;
  const shownRow = (id: unknown): Values | undefined => rows.shown().find((row) => rows.idOf(row) === id);
  const resultOf = (row: Values): Values => ({ id: rows.idOf(row), name: recordTitle(row) });
  const summary: Action['summary'] = (_, result) => (result as { name: string }).name;

  /** Only rows that came after the write count: a handler may have changed the old ones ahead of its request. */
  const afterLoading = (look: () => unknown): (() => Promise<unknown>) | undefined =>
    load && (async () => (await rows.reload()) && !currentValue(options.loadError) && look());

  async function prepareUpdate(given: Values): Promise<[Values, Values]> {
    const row = await rows.locate(given);
    const { id, ...input } = given;
    const [values, errors] = await parse(schema, { ...row, ...input });
    // A row may lack what a new one needs, such as a password.
    for (const name in errors) if (name && !(name.split('.')[0]! in input)) delete errors[name];
    rejectInvalid(errors);
    return [{ ...row }, pick(values, Object.keys(input))];
  }

  async function saveChanges(row: Values, changes: Values): Promise<void> {
    const id = rows.idOf(row);
    const changed = differingFields(changes, row);
    const ifSaved = (stored: unknown): unknown =>
      hasValues(stored, changed[0] ? pick(changes, changed) : changes) && stored;
    await rows.writing(id, async () => {
      const readBack = find ? async () => ifSaved(await find(id)) : afterLoading(() => ifSaved(shownRow(id)));
      const whole = { ...row, ...changes };
      const write = { values: changes, before: row, id, rowKey, local: [whole, changes, ...rows.shown()], readBack };
      return { ...whole, ...(await confirmSaved(await update!(whole, changes), write)) };
    });
  }

  async function removeRow(input: Values): Promise<Values> {
    const row = await rows.locate(input);
    const id = rows.idOf(row);
    const [before, wasShown] = [count(), shownRow(id)];
    // A load that failed in silence shows no rows either, but leaves the total as it was.
    const isGone = (): unknown => wasShown && !shownRow(id) && count() === before - 1 && (options.total || count());
    // A `find` that catches its errors finds nothing while the server is down, so the rows must load as well.
    const serverAnswers = afterLoading(() => isGone() || (rows.shown()[0] && !shownRow(id))) ?? (() => true);
    const readBack = find ? async () => !(await find(id)) && serverAnswers() : afterLoading(isGone);
    const write = { values: {}, id, rowKey, local: [row], readBack };
    await rows.writing(id, async () => void (await confirmSaved(await remove!(row), write)));
    return resultOf(row);
  }

  async function createRow(values: Values, call: Call): Promise<Values> {
    const matches = (): Values[] => rows.shown().filter((row) => hasValues(row, values));
    const [before, twins] = [count(), matches().map(rows.idOf)];
    const oldIds = rows.shown().map(rows.idOf);
    const added = (): unknown => count() > before && matches().find((row) => !twins.includes(rows.idOf(row)));
    const row = (await rows.writing(undefined, async () => {
      const write = { values, rowKey, local: [values], readBack: afterLoading(added) };
      return { ...values, ...(await confirmSaved(await create!(values), write)) };
    }))!;
    // A server may answer with a row that it had already, which Undo must not delete.
    if (remove && rowKey in row && !oldIds.includes(rows.idOf(row))) call.undo(() => removeRow(resultOf(row)));
    return resultOf(row);
  }

  return {
    create:
      create &&
      titled('Add', '新增', {
        description: 'Add a row and save it.',
        input: schema!['~standard'] ? schema : objectSchema(properties!, required),
        preview: (values) => ({ subject: recordTitle(values), values }),
        summary,
        run: createRow,
      }),
    update:
      update &&
      titled('Change', '修改', {
        description: 'Change a row and save it. Give only its id and the fields to change.',
        input: objectSchema({ ...properties, id: ID }, ['id']),
        async preview(input) {
          const [row, values] = await prepareUpdate(input);
          return { subject: recordTitle(row), values };
        },
        async run(input, call) {
          const [row, changes] = await prepareUpdate(input);
          await saveChanges(row, changes);
          const names = Object.keys(changes);
          if (names.every((name) => name in row)) {
            call.undo(async () =>
              saveChanges({ ...(await rows.locate(resultOf({ ...row, ...changes }))) }, pick(row, names)),
            );
          }
          return resultOf({ ...row, ...changes });
        },
      }),
    remove:
      remove &&
      titled('Delete', '删除', {
        description: 'Delete a row.',
        effect: 'destroy',
        input: objectSchema({ id: ID }, ['id']),
        async preview(input) {
          const row = await rows.locate(input);
          return { subject: recordTitle(row), values: pick(row, Object.keys(options.columns ?? row)) };
        },
        summary,
        run: removeRow,
      }),
  };
}
