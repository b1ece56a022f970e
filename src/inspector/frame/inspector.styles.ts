import { css } from 'lit';

export const inspectorStyles = css`
  .frame {
    position: relative;
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow: hidden;
  }

  .toolbar,
  .filters,
  .notice,
  .title {
    display: flex;
    flex: none;
    align-items: center;
    border-bottom: 1px solid var(--rule);
  }

  .toolbar {
    padding: 0 4px;
    background: var(--shade);
  }

  [role='tablist'] {
    display: flex;
    align-self: stretch;
    margin-right: auto;
  }

  [role='tab'] {
    min-height: 32px;
    padding: 0 10px;
    border-radius: 0;
    color: var(--muted);
    font-weight: 500;
  }

  .toolbar [role='tab'] {
    min-height: 36px;
    font-size: 13px;
  }

  [role='tab'][aria-selected='true'] {
    color: var(--text);
    box-shadow: inset 0 -2px var(--accent);
  }

  .count {
    color: var(--muted);
    font-size: 11px;
  }

  .tool {
    display: grid;
    flex: none;
    place-items: center;
    width: 28px;
    height: 26px;
    padding: 0;
    color: var(--muted);
  }

  .tool svg {
    width: 16px;
    height: 16px;
    fill: none;
    stroke: currentColor;
    stroke-width: 2;
    stroke-linecap: round;
    stroke-linejoin: round;
  }

  .filters {
    flex-wrap: wrap;
    gap: 4px 8px;
    padding: 5px 8px;
  }

  .filters input {
    flex: 1 1 120px;
    min-width: 0;
    max-width: 380px;
    text-overflow: ellipsis;
  }

  .chips {
    display: flex;
    gap: 2px;
    margin-right: auto;
    color: var(--muted);
  }

  .notice {
    flex-wrap: wrap;
    gap: 0 12px;
    padding: 4px 10px;
  }

  .notice > span {
    flex: 1;
    overflow-wrap: anywhere;
  }

  #pane {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  .list,
  .detail {
    display: flex;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
    container-type: inline-size;
  }

  .list {
    flex: none;
    height: var(--share, 34%);
  }

  [role='separator'] {
    position: relative;
    z-index: 1;
    flex: 0 0 1px;
    background: var(--rule);
    cursor: row-resize;
    touch-action: none;
  }

  [role='separator']::after {
    content: '';
    position: absolute;
    inset: -1px 0 -5px;
  }

  [role='separator']:is(:hover, :focus-visible) {
    outline: 1px solid var(--accent);
    outline-offset: 0;
    background: var(--accent);
  }

  .detail {
    flex: 1;
  }

  .empty {
    display: grid;
    gap: 6px;
    justify-items: center;
    max-width: 340px;
    margin: auto;
    padding: 16px;
    text-align: center;
  }

  .empty strong {
    font-size: 14px;
  }

  .totals {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    padding: 3px 10px;
    border-top: 1px solid var(--rule);
    background: var(--shade);
    color: var(--muted);
    font-size: 11px;
  }

  .totals > :nth-child(2),
  .totals > strong:not(:empty) {
    padding-right: 12px;
  }

  .totals > :nth-child(2) {
    margin-right: auto;
  }

  @container frame (width >= 780px) {
    #pane {
      flex-direction: row;
    }

    .list {
      width: var(--share, 54%);
      height: auto;
    }

    [role='separator'] {
      cursor: col-resize;
    }

    [role='separator']::after {
      inset: 0 -5px 0 -1px;
    }

    .list.of-ports {
      width: var(--share, 38%);
    }
  }

  @media (forced-colors: active) {
    [role='separator'] {
      background: CanvasText;
    }

    [role='tab'][aria-selected='true'] {
      border-bottom: 3px solid Highlight;
    }
  }
`;
