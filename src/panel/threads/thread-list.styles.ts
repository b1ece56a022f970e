import { css } from 'lit';

export const threadListStyles = css`
  .threads {
    display: flex;
    flex-direction: column;
    outline: none;
  }
  .threads > * {
    align-self: center;
    width: min(100%, 776px);
  }
  .threads search {
    display: flex;
    padding: 10px 12px 6px;
  }
  .threads input {
    flex: 1;
    min-width: 0;
    height: 34px;
    padding: 0 10px;
    border: 1px solid color-mix(in srgb, var(--_muted) 45%, var(--_border));
    border-radius: calc(var(--_radius) * 0.7);
    background: none;
    color: inherit;
    font: inherit;
    outline-offset: -1px;
  }
  .threads ul {
    padding: 3px 8px 8px;
    overflow: auto;
    overscroll-behavior: contain;
  }
  .threads p {
    padding: 2px 18px;
    color: var(--_muted);
    font-size: 12px;
  }
  .threads .empty {
    padding: 24px;
    font-size: inherit;
    text-align: center;
  }
  .threads p.danger {
    color: var(--_bad);
  }
  .threads li,
  .threads form {
    display: flex;
    align-items: center;
  }
  .threads li {
    min-height: 56px;
    margin-bottom: 2px;
    padding-inline-end: 4px;
    border-radius: calc(var(--_radius) * 0.7);
  }
  .threads li:hover,
  .threads li:has([aria-current='true']) {
    background: var(--_surface);
  }
  .threads form {
    flex: 1;
    gap: 4px;
    min-width: 0;
    padding-inline-start: 4px;
  }
  .thread {
    display: grid;
    flex: 1;
    gap: 0;
    justify-content: start;
    min-width: 0;
    padding: 7px 10px;
    text-align: start;
  }
  .thread > * {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .thread span {
    color: var(--_text);
  }
  .thread small {
    color: var(--_muted);
    font-size: 12px;
    font-weight: 400;
  }
  .threads .square .icon {
    width: 16px;
    height: 16px;
  }
  @media (pointer: coarse) {
    /* Below 16px, iOS zooms the page on focus. */
    .threads input {
      font-size: 16px;
    }
  }
`;
