import { css } from 'lit';

/** Trees and diffs. */
export const jsonStyles = css`
  agent-inspector-json,
  agent-inspector-form {
    display: block;
  }

  agent-inspector-form {
    margin-top: 8px;
  }

  [role='tree'],
  .diff {
    font: 11.5px/19px var(--mono);
  }

  [role='tree']:focus-visible {
    outline: none;
  }

  [role='tree']:focus-visible [aria-selected='true'] {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }

  [role='treeitem'] {
    position: relative;
    padding-left: calc(var(--level) * 14px);
    border-radius: 3px;
  }

  [role='treeitem'][aria-expanded] {
    cursor: pointer;
  }

  [role='treeitem'][aria-expanded]:hover {
    background: var(--shade);
  }

  [role='treeitem'][aria-expanded]::before {
    position: absolute;
    top: 7px;
    margin-left: -11px;
  }

  .branch {
    overflow: hidden;
    color: var(--muted);
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .key {
    color: var(--violet);
  }

  .string {
    color: var(--good);
    white-space: pre-wrap;
  }

  .literal {
    color: var(--blue);
  }

  .diff {
    margin: 0 0 4px;
    padding: 0;
    list-style: none;
  }

  .diff li {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 6px;
    padding: 2px 0;
  }

  del,
  ins {
    padding: 0 5px;
    border-radius: 4px;
    background: color-mix(in srgb, currentColor 10%, var(--page));
    text-decoration: none;
  }

  del {
    color: var(--bad);
  }

  ins {
    color: var(--good);
  }

  del::before {
    content: '− ';
  }

  ins::before {
    content: '+ ';
  }
`;
