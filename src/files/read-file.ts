// Turns a file into attachments. The library for each format loads when a file first needs it.
import type { Attachment } from './attachment.js';
import { decodeText } from './decode.js';
import { FileError } from './file-error.js';
import { ATTACHMENT_LIMIT, CELL_TEXT_LIMIT, FILE_MEGABYTES, TEXT_LIMIT } from './limits.js';
import { tableOf, type Grid } from './table.js';

export interface ReadOptions {
  /** What the message has already. The limits hold for all of it together. */
  attached?: readonly Attachment[];
  /** Names of columns, beyond the default ones, of which the model must see no value. */
  secrets?: readonly string[];
}

/** Windows gives a .csv file the type of an Excel workbook, so the name decides first. */
function kindOf({ name, type }: File): 'csv' | 'tsv' | 'workbook' | 'text' | undefined {
  const extension = /\.(\w+)$/.exec(name.toLowerCase())?.[1] ?? '';
  if (/^xls[xmb]?$/.test(extension)) return 'workbook';
  if (extension === 'csv' || type.startsWith('text/csv')) return 'csv';
  if (extension === 'tsv' || type.startsWith('text/tab-separated-values')) return 'tsv';
  if (/spreadsheetml|ms-excel/.test(type)) return 'workbook';
  return /^(image|audio|video)\/|pdf|zip|officedocument|msword/.test(type) ? undefined : 'text';
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

function checkLimits(attachments: readonly Attachment[], name: string): void {
  const texts = attachments.flatMap((file) => (file.type === 'text' ? file.text : []));
  const rows = attachments.flatMap((file) => (file.type === 'table' ? file.rows : []));
  if (attachments.length > ATTACHMENT_LIMIT) throw new FileError('count', { name });
  if (sum(texts.map(({ length }) => length)) > TEXT_LIMIT) throw new FileError('text', { name });
  if (sum(rows.map((row) => row.join().length)) > CELL_TEXT_LIMIT) throw new FileError('cells', { name });
}

async function tablesOf(grids: Grid[], name: string, secrets: readonly string[]): Promise<Attachment[]> {
  const tables: Attachment[] = [];
  for (const grid of grids) {
    const table = await tableOf(grid, secrets);
    if (table) tables.push(table);
  }
  // A sheet's name matters only beside another's.
  return tables.length === 1 ? [{ ...tables[0]!, name }] : tables;
}

/** A text file gives its text, and a workbook one table for each sheet that has rows. Rejects with a `FileError`. */
export async function readFile(file: File, { attached = [], secrets = [] }: ReadOptions = {}): Promise<Attachment[]> {
  const { name } = file;
  const kind = kindOf(file);
  if (!kind) throw new FileError('type', { name });
  if (file.size > FILE_MEGABYTES * 1e6) throw new FileError('size', { name });
  const buffer = await file.arrayBuffer().catch(() => Promise.reject(new FileError('unreadable', { name })));
  const bytes = new Uint8Array(buffer);
  let attachments: Attachment[];
  if (kind === 'workbook') {
    const { workbookGrids } = await import('./workbook.js');
    attachments = await tablesOf(await workbookGrids(bytes, name), name, secrets);
  } else if (kind === 'text') {
    const text = await decodeText(bytes, name);
    attachments = text.trim() ? [{ type: 'text', name, text }] : [];
  } else {
    const [{ csvGrid }, text] = await Promise.all([import('./csv.js'), decodeText(bytes, name)]);
    attachments = await tablesOf([csvGrid(text, name, kind === 'tsv' ? '\t' : undefined)], name, secrets);
  }
  if (!attachments.length) throw new FileError('empty', { name });
  checkLimits([...attached, ...attachments], name);
  return attachments;
}
