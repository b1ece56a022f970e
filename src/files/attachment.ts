// What a user's message carries besides words and images. These shapes are part of the stored format.
import type { JsonObject } from '../util/json.js';

export interface TextAttachment {
  type: 'text';
  name: string;
  text: string;
}

/** Rows of text under named columns. Only its `summary` goes to the model. */
export interface TableAttachment {
  type: 'table';
  name: string;
  /** It depends on the cells alone, so a file that is attached twice is known to be the same table. */
  id: string;
  columns: string[];
  rows: string[][];
  /** The number of each row in the file, as a spreadsheet shows it. */
  rowNumbers: number[];
  /** The columns whose dates can be read with the day first or the month first. */
  ambiguousDates?: string[];
  /** The row that `columns` come from, if it looks like the rows below it and may be one of them. */
  unsureHeader?: { number: number; cells: string[] };
  summary: JsonObject;
}

export type Attachment = TextAttachment | TableAttachment;
