// What the composer does with files once `accept` is set.
import type { TemplateResult } from 'lit';
import { FileError } from '../../files/file-error.js';
import type { Session } from '../../session/session.js';
import { adoptStyles } from '../../ui/adopt-styles.js';
import type { PanelOptions } from '../options.js';
import type { Translate } from '../strings/strings.js';
import { fileChips, styles } from './file-chips.js';
import type { Remark } from './images.js';

export { withAttachments } from '../../agent/attachments.js';

export interface AttachOptions {
  panel: PanelOptions;
  session: Session;
  t: Translate;
  /** Is called with the name of each file as its reading begins. */
  onReading(remark: Remark): void;
}

/** A drop, a paste and "All files" in the picker all get past the `accept` of an input. */
export function isAccepted({ name, type }: File, accept: string): boolean {
  // Windows gives a .csv file the type of an Excel workbook, and no system has a type for .tsv.
  const known = /\.csv$/i.test(name) ? 'text/csv' : /\.tsv$/i.test(name) ? 'text/tab-separated-values' : type;
  const kinds = accept.toLowerCase().split(',');
  return kinds
    .map((kind) => kind.trim())
    .some((kind) => {
      if (kind.startsWith('.')) return name.toLowerCase().endsWith(kind);
      return kind === '*/*' || (kind.endsWith('/*') ? known.startsWith(kind.slice(0, -1)) : kind && kind === known);
    });
}

/** Adds tables and text files to the draft, and returns the images. A string holds cells from the clipboard. */
export async function attachFiles(
  given: (File | string)[],
  { panel, session, t, onReading }: AttachOptions,
): Promise<{ images: File[]; remarks: Remark[] }> {
  const { thread } = session.state;
  const images: File[] = [];
  const remarks: Remark[] = [];
  for (const item of given) {
    const type = 'text/tab-separated-values;charset=utf-8';
    const file = typeof item === 'string' ? new File([item], t('file.pasted'), { type }) : item;
    const { name } = file;
    const isImage = file.type.startsWith('image/');
    if (file === item && (!isAccepted(file, panel.accept ?? '') || (isImage && panel.noImages))) {
      remarks.push(['file.type', { name }]);
    } else if (isImage) images.push(file);
    else {
      onReading(['file.reading', { name }]);
      try {
        const added = await session.readFile(file);
        const { attachments = [] } = session.state.draft;
        if (session.state.thread === thread) session.setDraft({ attachments: [...attachments, ...added] });
      } catch (error) {
        remarks.push(error instanceof FileError ? [`file.${error.code}`, error.values] : ['fault.chunk_failed']);
      }
    }
  }
  return { images, remarks };
}

/** The draft's attachments, each with a button that removes it. */
export function draftFiles({ panel, session, t }: Omit<AttachOptions, 'onReading'>): TemplateResult {
  const { attachments = [] } = session.state.draft;
  adoptStyles(panel.renderRoot as ShadowRoot, styles.styleSheet!);
  const files = attachments.map((file) => ({
    name: file.name,
    rows: file.type === 'table' ? file.rows.length : undefined,
  }));
  return fileChips(files, t, (index) => session.setDraft({ attachments: attachments.toSpliced(index, 1) }));
}
