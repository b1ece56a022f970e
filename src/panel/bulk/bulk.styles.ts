import { css } from 'lit';

export const styles = css`
  [data-row-status] {
    color: var(--_muted);
  }
  [data-row-status='ready'] {
    color: var(--_text);
  }
  [data-row-status='done'] {
    color: var(--_good);
  }
  [data-row-status='failed'] {
    color: var(--_bad);
  }
  [data-row-status='unknown'] {
    color: var(--_wary);
  }
  .bulk-counts {
    display: flex;
    flex-wrap: wrap;
    gap: 0 14px;
    font-weight: 600;
    font-variant-numeric: tabular-nums;
  }
  .bulk-progress {
    display: flex;
    gap: 10px;
    align-items: center;
  }
  .bulk-progress progress {
    flex: 1;
    min-width: 0;
    accent-color: var(--_accent);
  }
  .bulk-tools {
    display: flex;
    flex-wrap: wrap;
    gap: 2px;
    align-items: center;
    font-size: 12.5px;
  }
  :is(.bulk-tools, .bulk-progress) button,
  .bulk-download {
    min-height: 26px;
    padding: 0 8px;
    font-size: 12.5px;
  }
  .bulk-tools [aria-pressed='true'] {
    background: var(--_surface);
    color: var(--_text);
  }
  .bulk-tools .pager {
    display: flex;
    align-items: center;
    margin-inline-start: auto;
    color: var(--_muted);
    font-variant-numeric: tabular-nums;
  }
  .bulk-tools .pager button {
    width: 26px;
    padding: 0;
  }
  .bulk-tools .previous .icon,
  .bulk-tools .next:dir(rtl) .icon {
    rotate: 180deg;
  }
  .bulk-tools .previous:dir(rtl) .icon {
    rotate: none;
  }
  .bulk-rows {
    max-height: 204px;
    margin-top: 2px;
    overflow: auto;
    border-radius: calc(var(--_radius) * 0.6);
    background: var(--_surface);
    font-size: 12.5px;
  }
  .bulk-rows table {
    width: max-content;
    min-width: 100%;
    border-spacing: 0;
  }
  .bulk-rows :is(th, td) {
    max-width: 260px;
    padding: 3px 8px;
    font-weight: 400;
    text-align: start;
    vertical-align: top;
  }
  .bulk-rows th {
    color: var(--_muted);
  }
  .bulk-rows thead th {
    position: sticky;
    top: 0;
    border-bottom: 1px solid var(--_border);
    background: var(--_surface);
  }
  .bulk-rows > ul > li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 0 8px;
    padding: 5px 10px;
  }
  .bulk-rows > ul > li + li {
    border-top: 1px solid var(--_border);
  }
  .bulk-rows > ul > li > div {
    grid-column: 1 / -1;
    color: var(--_muted);
    white-space: pre-line;
  }
  .bulk-download {
    justify-self: start;
  }
  .bulk-download .icon,
  .bulk-tools .icon {
    width: 15px;
    height: 15px;
  }
`;
