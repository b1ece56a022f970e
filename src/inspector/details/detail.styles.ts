import { css } from 'lit';

export const detailStyles = css`
  .title {
    gap: 8px;
    min-height: 33px;
    padding: 0 12px;
    background: var(--shade);
  }

  .title [role='tablist'] {
    margin-left: -8px;
  }

  .title > .name:first-child {
    margin-right: auto;
  }

  .scroll {
    position: relative;
    flex: 1;
    padding: 4px 12px 16px;
    overflow: hidden auto;
    overflow-wrap: anywhere;
  }

  p {
    margin: 6px 0;
  }

  .section {
    margin-top: 10px;
  }

  .heading,
  .address,
  .submit {
    display: flex;
    flex-wrap: wrap;
    gap: 0 8px;
    align-items: center;
    min-height: 24px;
  }

  .heading,
  .address {
    justify-content: space-between;
  }

  .address,
  .submit {
    margin-top: 6px;
  }

  .folded .heading strong {
    color: var(--muted);
    font-size: 11px;
  }

  .copy {
    position: relative;
    color: var(--muted);
    font-size: 11px;
  }

  .address .copy {
    margin: 2px 4px 2px 0;
    border: 1px solid var(--rule);
    color: inherit;
  }

  .copy[data-copied]::after {
    content: attr(data-copied);
    position: absolute;
    inset: 0;
    display: grid;
    place-content: center;
    border-radius: inherit;
    background: var(--shade);
    color: var(--good);
  }

  .note {
    margin: 8px 0;
    padding: 6px 10px;
    border-radius: 6px;
    box-shadow: inset 0 0 0 1px color-mix(in srgb, var(--tone) 28%, transparent);
  }

  dl {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    gap: 2px 16px;
    align-items: baseline;
    margin: 8px 0 0;
  }

  dt {
    color: var(--muted);
  }

  dd {
    margin: 0;
  }

  dd .link {
    margin: -3px 0;
  }

  pre {
    margin: 0;
    padding: 6px 8px;
    border-radius: 6px;
    background: var(--shade);
    white-space: pre-wrap;
  }

  summary {
    display: flex;
    gap: 6px;
    align-items: center;
    min-height: 26px;
    padding-right: 6px;
    list-style: none;
    white-space: nowrap;
    cursor: pointer;
  }

  summary::-webkit-details-marker {
    display: none;
  }

  summary:hover {
    background: var(--shade);
  }

  summary::before,
  [role='treeitem'][aria-expanded]::before {
    content: '';
    flex: none;
    width: 5px;
    height: 5px;
    border: solid var(--muted);
    border-width: 0 1.5px 1.5px 0;
    box-sizing: border-box;
    rotate: -45deg;
  }

  summary::before {
    margin: 0 2px 0 8px;
  }

  [open] > summary::before,
  [role='treeitem'][aria-expanded='true']::before {
    rotate: 45deg;
  }

  .folded {
    padding: 4px 10px 10px;
  }

  .folded > .section:first-child {
    margin-top: 0;
  }

  .messages {
    overflow: hidden;
    border: 1px solid var(--rule);
    border-radius: 6px;
  }

  .messages > details:not(:first-child) {
    border-top: 1px solid var(--rule);
  }

  .messages > .link {
    margin: 0 10px;
  }

  summary .number {
    min-width: 14px;
    font-size: 11px;
  }

  .role {
    flex: none;
    min-width: 64px;
    color: var(--muted);
    font-weight: 600;
  }

  [data-role='user'] {
    color: var(--blue);
  }

  [data-role='assistant'] {
    color: var(--violet);
  }

  [data-role='tool'] {
    color: var(--good);
  }

  .gist {
    flex: 1;
    overflow: hidden;
    text-overflow: ellipsis;
  }

  /* An action's whole description follows. */
  [open] > summary .gist.muted {
    visibility: hidden;
  }

  .budget {
    display: flex;
    gap: 2px;
    height: 8px;
    margin-top: 2px;
  }

  .budget i,
  .legend i {
    min-width: 2px;
    border-radius: 2px;
  }

  .legend {
    display: flex;
    flex-wrap: wrap;
    gap: 0 14px;
    margin-top: 6px;
  }

  .legend i {
    display: inline-block;
    width: 8px;
    height: 8px;
    margin-right: 5px;
  }

  .instructions {
    background: #9a6be8;
  }

  .tools {
    background: #e6a52b;
  }

  .digest {
    background: #2fa968;
  }

  .history {
    background: #4484f0;
  }

  .timing {
    display: grid;
    grid-template-columns: max-content 1fr max-content;
    gap: 2px 12px;
    align-items: center;
  }
`;
