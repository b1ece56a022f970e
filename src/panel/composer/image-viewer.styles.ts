import { css } from 'lit';

export const imageViewerStyles = css`
  .viewer {
    --_surface: #ffffff29;
    --_text: #fff;
    --_muted: #e4e6eb;
    --_accent: #93a5ff;
    display: flex;
    flex-direction: column;
    width: 100%;
    max-width: none;
    height: 100%;
    max-height: none;
    padding: 0;
    border: 0;
    background: #14161b;
    color: var(--_text);
    color-scheme: dark;
  }
  .viewer:not([open]) {
    display: none;
  }
  .viewer .bar,
  .viewer .pager {
    display: flex;
    gap: 4px;
    align-items: center;
  }
  .viewer .bar {
    padding: 8px;
  }
  .viewer .pager {
    flex: 1;
    font-size: 13px;
    white-space: nowrap;
  }
  .viewer .pager button:first-of-type {
    rotate: 180deg;
  }
  .viewer [aria-pressed='true'] {
    background: var(--_surface);
  }
  .viewer .stage {
    display: flex;
    flex: 1;
    min-height: 0;
    padding: 0 8px 8px;
    overflow: auto;
    overscroll-behavior: contain;
    outline: none;
  }
  .viewer canvas {
    flex: none;
    margin: auto;
    background: var(--_chequer);
    cursor: zoom-out;
  }
  .viewer .fitted canvas {
    max-width: 100%;
    max-height: 100%;
    cursor: zoom-in;
  }
`;
