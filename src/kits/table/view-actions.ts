// The actions of a table that change what is shown, and no data.
import type { Action, JsonSchema } from '../../port/types.js';
import { rejection } from '../evidence.js';
import { confirmLeaving } from '../page-ports.js';
import { sleep } from '../polling.js';
import { recordTitle, objectSchema, type Values } from '../records.js';
import { currentValue, write } from '../source.js';
import { say, titled } from '../words.js';
import type { TablePortOptions } from './options.js';
import type { TableRows } from './table-rows.js';

export const ID: JsonSchema = { type: ['string', 'integer'] };

export function viewActions(options: TablePortOptions, rows: TableRows): Record<string, Action | undefined> {
  const { filters, page, sort, selection, openForm } = options;
  const view = (description: string, input: () => JsonSchema, run: Action['run']): Action => ({
    description,
    effect: 'view',
    get input() {
      return input();
    },
    run,
  });
  const fromFirstPage = (change: () => unknown): Promise<unknown> =>
    rows.reload(() => Promise.all([change(), page && currentValue(page) !== 1 && write(page, 1)])).then(() => {});
  const eachFilter = (map: (value: unknown, name: string) => unknown): Values =>
    Object.fromEntries(Object.entries(currentValue(filters)).map(([name, value]) => [name, map(value, name)]));
  const filterSchema = (value: unknown, name: string): object =>
    options.filterSchema?.[name] ?? (typeof value === 'string' ? { type: 'string' } : {});
  /** What the page's Reset button would give. It may hold a page size or a scope, which must not be blanked. */
  const unfiltered: Values = { ...currentValue(filters) };

  function shownRow(id: unknown): Values {
    const row = rows.shown().find((row) => `${rows.idOf(row)}` === `${id}`);
    if (!row) throw rejection(say(`Row ${id} is not on this page.`, `记录 ${id} 不在当前页。`));
    return row;
  }

  return {
    search:
      filters &&
      titled(
        'Search',
        '查询',
        view(
          "Filter all pages; other filters are reset. Later calls of this reply may use a row's exact name as id.",
          () => objectSchema(eachFilter(filterSchema)),
          (input) => fromFirstPage(() => write(filters, { ...eachFilter((_, name) => unfiltered[name]), ...input })),
        ),
      ),
    page:
      page &&
      titled(
        'Turn the page',
        '翻页',
        view(
          'Show another page.',
          () => objectSchema({ page: { type: 'integer', minimum: 1 } }, ['page']),
          async (input) => void (await rows.reload(() => write(page, input.page))),
        ),
      ),
    sort:
      sort &&
      titled(
        'Sort',
        '排序',
        view(
          'Sort the rows.',
          () => objectSchema({ by: { enum: options.sortable }, order: { enum: ['asc', 'desc'] } }, ['by', 'order']),
          (input) => fromFirstPage(() => write(sort, input)),
        ),
      ),
    select:
      selection &&
      titled(
        'Select',
        '选择',
        view(
          'Tick only these rows.',
          () => objectSchema({ ids: { type: 'array', items: ID } }, ['ids']),
          async ({ ids }) => void (await write(selection, ids.map(shownRow))),
        ),
      ),
    openForm:
      openForm &&
      titled(
        'Open the form',
        '打开表单',
        Object.assign(
          view(
            "Open a row's form, or with no id a new one.",
            () => objectSchema({ id: ID }),
            async (input) => {
              const row = 'id' in input ? await rows.locate(input) : undefined;
              // Its promise may last until the dialog closes.
              await Promise.race([openForm(row), sleep(500)]);
              await sleep();
              return row && recordTitle(row);
            },
          ),
          { confirm: confirmLeaving, summary: (_: unknown, name: unknown) => `${name ?? ''}` },
        ),
      ),
  };
}
