import { css } from 'lit';

export const transcriptStyles = css`
  .transcript {
    height: 100%;
    overflow: hidden auto;
    scrollbar-gutter: stable;
    overflow-anchor: none;
    overscroll-behavior: contain;
    contain: strict;
    outline-offset: -2px;
  }
  .strut {
    position: absolute;
    inset-block: 0;
    width: 1px;
    pointer-events: none;
  }
  .rows {
    max-width: 760px;
    margin: auto;
    padding: 4px 14px 14px;
    overflow-wrap: anywhere;
  }
  .row,
  .activity {
    margin-top: 10px;
  }
  .row:focus:not(:focus-visible) {
    outline: none;
  }
  .earlier {
    display: flex;
    margin: 8px auto 0;
  }
  .latest {
    position: absolute;
    bottom: 10px;
    left: calc(50% - 16px);
    border-radius: 50%;
    box-shadow: 0 2px 10px #0003;
  }
  del {
    color: var(--_muted);
  }
  .muted {
    color: var(--_muted);
    font-size: 12px;
  }
  .buttons {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
  }

  .user {
    display: flex;
    flex-direction: row-reverse;
    gap: 2px;
    align-items: end;
    margin-top: 16px;
  }
  .bubble {
    max-width: calc(100% - 56px);
    padding: 8px 12px;
    border: 1px solid transparent;
    border-radius: var(--_radius);
    border-end-end-radius: 4px;
    background: var(--_surface);
  }
  .bubble .text,
  .reasoning div {
    white-space: pre-wrap;
  }
  .bubble .thumbnails {
    --_thumbnail: 104px;
    margin-block: 4px;
  }
  .actions {
    display: flex;
  }
  .user > .actions {
    flex-direction: row-reverse;
  }
  .action {
    width: 26px;
    min-height: 26px;
  }
  .reply > .actions,
  .row.actions {
    margin-bottom: -10px;
    margin-inline-start: -5px;
  }
  .action .icon,
  .note .icon,
  summary .icon,
  .undo .icon,
  .badge .icon {
    width: 14px;
    height: 14px;
  }
  .copy:not(.copied) .icon-check,
  .copied .icon-copy {
    display: none;
  }
  @media (hover: hover) {
    .row:not(:hover) .action:not(:focus-visible, [aria-pressed='true'], .newest > *) {
      opacity: 0;
    }
  }

  .note {
    display: flex;
    gap: 6px;
    color: var(--_muted);
    font-size: 13px;
  }
  .note .icon {
    margin-top: 3px;
  }
  summary {
    display: flex;
    gap: 2px;
    align-items: center;
    width: fit-content;
    min-height: 26px;
    border-radius: 4px;
    color: var(--_muted);
    font-size: 12.5px;
    cursor: pointer;
  }
  summary::-webkit-details-marker {
    display: none;
  }
  .icon-chevron:dir(rtl),
  .arrow:dir(rtl) {
    scale: -1 1;
  }
  [open] > summary .icon {
    rotate: 90deg;
    scale: 1;
  }
  .reasoning div {
    margin: 2px 6px 8px;
    padding-inline-start: 10px;
    border-inline-start: 2px solid var(--_border);
    color: var(--_muted);
    font-size: 13px;
  }

  .end {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
    align-items: center;
    justify-content: space-between;
    color: var(--_muted);
    font-size: 13px;
  }
  .end.done {
    justify-content: end;
  }
  .end button {
    min-height: 28px;
    padding-block: 2px;
    color: var(--_text);
  }
  .end.failed {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 0 8px;
    align-items: start;
    padding: 10px 12px;
    border: 1px solid transparent;
    border-radius: var(--_radius);
    background: color-mix(in srgb, var(--_bad) 8%, var(--_background));
    color: var(--_text);
  }
  .failed > .icon {
    color: var(--_bad);
  }
  .failed .buttons {
    grid-column: 2;
  }
  .failed button {
    margin-top: 8px;
  }
  .detail {
    margin-top: 2px;
    color: var(--_muted);
    font: 12px/1.5 var(--_mono);
  }

  @media (prefers-reduced-motion: no-preference) {
    .icon-spinner {
      animation: spin 0.9s linear infinite;
    }
  }
  @keyframes spin {
    to {
      rotate: 360deg;
    }
  }
`;
