import type { Action, Port } from '../../port/types.js';
import { choiceLabelsIn } from '../../util/choice-labels.js';
import { pick, shapeOf, type Values } from '../records.js';
import { currentValue } from '../source.js';
import { say } from '../words.js';
import type { TablePortOptions } from './options.js';
import { tableRows } from './table-rows.js';
import { viewActions } from './view-actions.js';
import { writeActions } from './write-actions.js';

/**
 * Returns a port for a table, with an action for each thing that `options` lets it do.
 * @example
 * const users = tablePort({ name: 'users', rows: () => store.users, load: store.load, remove: api.deleteUser });
 * registerPort(table, users);
 */
export function tablePort<Row extends object>(given: TablePortOptions<Row>): Port {
  const options: TablePortOptions = given;
  const { name, title = () => say('', '表格'), key, secrets, description = 'A table.' } = options;
  const { properties = {} } = shapeOf(options.schema);
  const writable = Object.keys(properties);
  const rows = tableRows(options, writable);
  const actions = Object.entries({ ...viewActions(options, rows), ...writeActions(options, rows) });
  const describe = (row: Values): Values => ({
    ...(options.columns ? pick(row, [...Object.keys(options.columns), ...writable]) : row),
    id: rows.idOf(row),
  });

  let totalWithRows = 0;
  /** Many pages catch a failed load, and show no rows. A total that has shrunk shows that the load came through. */
  function failedInSilence(): boolean {
    const total = currentValue(options.total) ?? 0;
    if (rows.shown().length) totalWithRows = total;
    return !rows.shown().length && total > 0 && total >= totalWithRows;
  }

  return {
    name,
    title,
    key,
    secrets,
    description,
    revision: rows.revision,
    loading: rows.loading,
    loadError: () =>
      currentValue(options.loadError) ||
      (failedInSilence() && say('This page of rows did not load.', '本页数据未能加载。')),
    get labels() {
      return options.columns;
    },
    choices: { ...choiceLabelsIn(properties), ...options.choices },
    inspect() {
      const filters = Object.entries(currentValue(options.filters) ?? {}).filter(([, value]) => value !== '');
      const selected = currentValue(options.selection)?.map(rows.idOf);
      return {
        warning: rows.warning(),
        total: currentValue(options.total) ?? rows.shown().length,
        page: currentValue(options.page),
        filters: filters[0] && Object.fromEntries(filters),
        sort: currentValue(options.sort),
        selected: selected?.length ? selected : undefined,
        rows: rows.shown().map(describe),
      };
    },
    get actions() {
      const isOff = { sort: !options.sortable?.length, select: !currentValue(options.selection) } as Values;
      const offered = actions.filter(([name, action]) => action && !isOff[name]);
      return Object.fromEntries(offered) as Record<string, Action>;
    },
  };
}
