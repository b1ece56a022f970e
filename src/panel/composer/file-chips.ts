// Shows the tables and text files of a message, in the composer and in the transcript.
import { css, html, nothing, type TemplateResult } from 'lit';
import { iconButton } from '../../ui/icons.js';
import { addStrings } from '../strings/language.js';
import { FILE_STRINGS } from '../strings/strings.files.js';
import type { Translate } from '../strings/strings.js';

addStrings(FILE_STRINGS);

const TABLE = 'M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14';
const TEXT = 'M6 3h8l4 4v14H6zM9 12h6M9 16h6';

export const styles = css`
  .files {
    display: flex;
    flex: 1 0 100%;
    flex-wrap: wrap;
    gap: 6px;
    min-width: 0;
    max-width: 100%;
    max-height: 130px;
    overflow: auto;
    list-style: none;
  }
  .bubble .files {
    max-height: none;
    margin-block: 3px;
  }
  .files li {
    display: flex;
    gap: 6px;
    align-items: center;
    min-width: 0;
    min-height: 32px;
    padding-inline: 8px;
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 0.6);
    background: var(--_background);
    color: var(--_text);
    font-size: 13px;
    white-space: nowrap;
  }
  .files bdi {
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .files li > :is(span, .icon) {
    color: var(--_muted);
  }
  .files button.square {
    width: 26px;
    height: 26px;
    min-height: 0;
    margin-inline-end: -5px;
  }
`;

/** `rows` is absent for a text file. With `onRemove`, each has a button that removes it. */
export function fileChips(
  files: readonly { name: string; rows?: number }[],
  t: Translate,
  onRemove?: (index: number) => void,
): TemplateResult {
  return html`<ul class="files" part="files">
    ${files.map(
      ({ name, rows }, index) =>
        html`<li>
          <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${rows ? TABLE : TEXT}></path></svg>
          <bdi title=${name}>${name}</bdi>
          ${rows ? html`<span>${t(rows === 1 ? 'file.oneRow' : 'file.rowCount', { count: rows })}</span>` : nothing}
          ${onRemove ? iconButton('close', t('file.remove', { name }), () => onRemove(index)) : nothing}
        </li>`,
    )}
  </ul>`;
}
