/* eslint-disable @typescript-eslint/no-explicit-any -- The host knows its own fields. */
import type { Port } from '../../port/types.js';
import type { Schema } from '../records.js';
import type { Cell, Source } from '../source.js';

export interface Sort {
  by: string;
  order: 'asc' | 'desc';
}

/** Each option that is left out takes its action with it. */
export interface TablePortOptions<Row extends object = any> extends Pick<
  Port,
  'name' | 'title' | 'key' | 'choices' | 'secrets'
> {
  description?: string;
  /** The rows that are shown. */
  rows: Source<readonly Row[]>;
  /** The field that identifies a row. Default: `id`. */
  rowKey?: string;
  /** The fields that the model is shown, each with its label. Default: all. */
  columns?: Record<string, string>;
  /** How many rows match the filters, on all pages. */
  total?: Source<number>;
  loading?: Source<boolean>;
  loadError?: Source<unknown>;
  /** Loads the rows for the current filters, sort and page. It is called after each change, unless they are loading. */
  load?(): unknown;

  /** The search form's values. Gives the action `search`. */
  filters?: Cell<any>;
  /** The JSON Schema of each filter that is not a text. */
  filterSchema?: Record<string, object>;
  /** From 1. Gives the action `page`. */
  page?: Cell<number>;
  /** With `sortable`, gives the action `sort`. */
  sort?: Cell<Sort | undefined>;
  sortable?: readonly string[];
  /** Gives the action `select`. */
  selection?: Cell<Row[]>;
  /** Opens the page's own form for a row, or with no row for a new one. Gives the action `openForm`. */
  openForm?(row?: Row): unknown;

  /** Gets one row from the server, so that a call can name a row that was never shown. */
  find?(id: any): Row | null | undefined | Promise<Row | null | undefined>;
  /** The fields that `create` and `update` may set: zod and its kind, or JSON Schema. */
  schema?: Schema;
  create?(values: any): unknown;
  /** `row` is the whole row with the changes made. */
  update?(row: Row, changes: Partial<Row>): unknown;
  remove?(row: Row): unknown;
}
