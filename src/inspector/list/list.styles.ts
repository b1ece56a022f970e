import { css } from 'lit';

export const listStyles = css`
  .list {
    /* The virtual list counts on it. */
    --row: 26px;
  }

  agent-inspector-list {
    position: relative;
    flex: 1;
  }

  [role='listbox'] {
    position: absolute;
    inset: 0;
    overflow: hidden auto;
    overflow-anchor: none;
    scrollbar-gutter: stable;
  }

  [role='option'] {
    position: absolute;
    left: 0;
    right: 0;
    height: var(--row);
    contain: strict;
    cursor: default;
  }

  .line {
    display: grid;
    grid-template-columns: var(--columns);
    gap: 8px;
    align-items: center;
    height: var(--row);
    padding: 0 8px 0 10px;
    white-space: nowrap;
  }

  .line > span,
  .name {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .name b {
    margin-right: 4px;
  }

  .head {
    flex: none;
    overflow: hidden;
    border-bottom: 1px solid var(--rule);
    color: var(--muted);
    font-size: 11px;
    scrollbar-gutter: stable;
  }

  .is-run,
  [role='option']:hover .line {
    background: var(--shade);
  }

  .is-run {
    box-shadow: 0 -1px var(--rule);
  }

  .is-run .name .muted {
    color: inherit;
  }

  .line:not(.is-run) b {
    font-weight: 500;
  }

  .line.is-call b {
    font: 500 11.5px var(--mono);
  }

  .level1 .name {
    padding-left: 10px;
  }

  .level2 .name {
    margin-left: 13px;
    padding-left: 9px;
    border-left: 1px solid var(--rule);
    line-height: var(--row);
  }

  [role='option'][aria-selected='true'] .line {
    background: var(--chosen);
    box-shadow: inset 2px 0 var(--accent);
  }

  [role='listbox']:focus-visible {
    outline: none;
  }

  [role='listbox']:focus-visible [aria-selected='true'] .line {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }

  .bars {
    position: relative;
    height: 10px;
    margin-right: 3px;
  }

  .line > .bars {
    overflow: visible;
  }

  .line > .bars,
  .head > .number + :last-child {
    margin-left: 4px;
  }

  .bars i {
    position: absolute;
    min-width: 3px;
    height: 100%;
    border-radius: 2px;
    background: var(--paint);
  }

  .bars .whole {
    --paint: var(--edge);
    top: 4px;
    height: 2px;
  }

  .bars .retrying,
  .is-bad .running,
  .is-bad .waiting {
    --paint: #e5534b;
  }

  .waiting {
    --paint: light-dark(#b4cbf7, #3a5383);
  }

  .streaming {
    --paint: #4484f0;
  }

  .checking {
    --paint: var(--edge);
  }

  .approval {
    --paint: #e6a52b;
  }

  .running {
    --paint: #2fa968;
  }

  .pending {
    --paint: repeating-linear-gradient(135deg, #2fa968 0 2px, #2fa96840 2px 5px);
  }

  .of-timeline .line {
    --columns: minmax(0, 1fr) 84px 84px 50px 19%;
  }

  .of-calls .line {
    --columns: 54px minmax(0, 1fr) 124px 96px;
  }

  .of-ports .line {
    --columns: minmax(0, 1fr) auto 76px;
  }

  @container (width < 530px) {
    .wide {
      display: none;
    }

    .of-timeline .line {
      --columns: minmax(0, 1fr) 84px 54px 22%;
    }

    .of-calls .line {
      --columns: 54px minmax(0, 1fr) 96px;
    }
  }

  @container (width < 385px) {
    .medium {
      display: none;
    }

    .of-timeline .line {
      --columns: minmax(0, 1fr) 72px 20%;
    }

    .of-calls .line {
      --columns: minmax(0, 1fr) 96px;
    }
  }

  @media (forced-colors: active) {
    [role='option'][aria-selected='true'] .line {
      border: 1px solid Highlight;
      border-left-width: 4px;
    }
  }
`;
