// What a table's port knows of its rows: those shown, those that the model paged past, and when they load.
import { isBuiltIn } from '../../util/json.js';
import { rejection } from '../evidence.js';
import { sleep, until } from '../polling.js';
import { differingFields, recordTitle, pick, type Values } from '../records.js';
import { currentValue } from '../source.js';
import { say } from '../words.js';
import type { TablePortOptions } from './options.js';

/** The rows load this long after the last write, so that a run of writes loads them once. */
const REFRESH_DELAY = 50;
/** How long to wait for new rows from a `load` that tells nothing of its end. */
const SILENT_LOAD_LIMIT = 2000;

export interface TableRows {
  shown(): readonly Values[];
  idOf(row: Values): unknown;
  /** Moves on when somebody else has changed a field that the port can write. */
  revision(): number;
  loading(): boolean;
  /** For the model: why the rows may not be the server's, on a page that does not report a failed load. */
  warning(): string | undefined;
  /** Runs `change`, and waits for the rows that it leads to. Resolves to whether they are new ones. */
  reload(change?: () => unknown): Promise<boolean>;
  /** The row with this id, on any page. Rejects if there is none. A name is replaced by its row's id in `input`. */
  locate(input: { id?: unknown }): Promise<Values>;
  /** Runs a write, which resolves to the row as it is afterwards, or to nothing if it is gone. */
  writing(id: unknown, work: () => Promise<Values | undefined>): Promise<Values | undefined>;
}

export function tableRows(options: TablePortOptions, writable: string[]): TableRows {
  const { rowKey = 'id', load, find } = options;
  /** Rows as they were last seen or written. It is emptied when the user loads rows, since any may have been edited. */
  const known = new Map<string, Values>();
  /** The writable fields of each row, as copies. */
  const lastValues = new Map<string, Values>();
  /** Rows that the port has written since the last load. */
  const written = new Set<string>();
  let first: Values | undefined;
  let hasHadRows = false;
  /** The rows that were left in place by the load for another filter, order or page. */
  let stale: readonly Values[] | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let [revision, busy] = [0, 0];

  const shown = (): readonly Values[] => currentValue(options.rows) ?? [];
  const idOf = (row: Values): unknown => row[rowKey];
  const idle = (): Promise<void> => until(() => !currentValue(options.loading));

  function note(row: Values): void {
    const id = `${idOf(row)}`;
    if (idOf(row) === undefined || written.has(id)) return;
    if (differingFields(lastValues.get(id) ?? {}, row).some((name) => name in row)) revision++;
    lastValues.set(id, JSON.parse(JSON.stringify(pick(row, writable))));
    known.set(id, row);
  }

  function follow(): number {
    if (!busy && !timer && shown()[0] !== first) known.clear();
    if (shown() !== stale || shown()[0] !== first) stale = undefined;
    first = shown()[0];
    hasHadRows ||= Boolean(first);
    shown().forEach(note);
    return revision;
  }

  function warning(): string | undefined {
    follow();
    if (options.loadError || !(load || options.loading)) return;
    if (!hasHadRows) return 'No row has loaded yet. The load may have failed, so do not say that there are none.';
    if (stale) return 'The last load brought no new rows, so it may have failed. These may be the rows from before it.';
  }

  async function during<T>(work: () => Promise<T>): Promise<T> {
    follow();
    busy++;
    try {
      return await work();
    } finally {
      follow();
      busy--;
    }
  }

  const reload: TableRows['reload'] = (change) =>
    during(async () => {
      await idle();
      const [list, before, loaded] = [shown(), shown()[0], [...written]];
      const isNew = (): boolean => shown()[0] !== before;
      await change?.();
      // The host may watch its page number, and start the load by itself.
      await sleep();
      const result = currentValue(options.loading) ? undefined : load?.();
      await result;
      await sleep();
      await (load && !options.loading && !isBuiltIn(result, 'Promise') ? until(isNew, SILENT_LOAD_LIMIT) : idle());
      for (const id of loaded) if (written.delete(id)) lastValues.delete(id);
      follow();
      for (const id of loaded) if (known.has(id)) note(known.get(id)!);
      if (change && load && shown() === list && !isNew()) stale = list;
      return isNew();
    });

  /** A name stands for an id only if one row has it, and every row that matches the filters is shown. */
  function idFor(given: unknown): unknown {
    const [row, namesake] = shown().filter((row) => recordTitle(row) === given);
    const total = currentValue(options.total) ?? (options.page ? Infinity : 0);
    const isUnique = row && !namesake && shown().length >= total && !stale && !currentValue(options.loadError);
    return isUnique && !known.has(`${given}`) && /\D/.test(`${given}`) ? idOf(row) : given;
  }

  function refresh(): void {
    // The host shows the failure of its own load.
    reload().catch(() => {});
    timer = undefined;
  }

  return {
    shown,
    idOf,
    revision: follow,
    loading: () => Boolean(busy || timer || currentValue(options.loading)),
    warning,
    reload,
    async locate(input) {
      const before = follow();
      if (first && idOf(first) === undefined)
        throw rejection(`The rows of table "${options.name}" have no "${rowKey}". The page must give a "rowKey".`);
      const id = (input.id = idFor(input.id));
      const row = find ? await find(id) : known.get(`${id}`);
      // A `find` may resolve to an error's body, or to the row that a server took the id for.
      if (!row || `${idOf(row)}` !== `${id}`)
        throw rejection(say(`No row ${id} was found. Search for it first.`, `未找到记录 ${id}，请先查询。`));
      note(row);
      if (revision === before) return row;
      await reload();
      throw rejection(say(`Somebody else has changed row ${id}.`, `记录 ${id} 已被他人修改。`));
    },
    writing: (id, work) =>
      during(async () => {
        clearTimeout(timer);
        written.add(`${id}`);
        try {
          const row = await work();
          if (row) known.set(`${idOf(row)}`, row);
          else known.delete(`${id}`);
          // A read-back has loaded the rows meanwhile, perhaps before the write ended.
          written.add(`${id}`);
          return row;
        } finally {
          timer = setTimeout(refresh, REFRESH_DELAY);
        }
      }),
  };
}
