import { css } from 'lit';

export const edgeStyles = css`
  .docked > .window {
    position: fixed;
    inset-block: 0;
    inset-inline-end: 0;
    border-inline-start: 1px solid var(--_border);
  }
  .resizer {
    position: absolute;
    z-index: 1;
    inset-block: 0;
    inset-inline-start: 0;
    width: 8px;
    outline: none;
    cursor: col-resize;
    touch-action: none;
  }
  .resizer:is(:hover, :active, :focus-visible) {
    border-inline-start: 3px solid var(--_accent);
  }

  .handle,
  .handle:hover {
    display: grid;
    gap: 2px;
    justify-items: center;
    padding: 6px 0 0;
    background: none;
    color: var(--_muted);
    font-size: 11px;
    font-weight: 400;
    outline-offset: -3px;
    touch-action: none;
  }
  .handle::before {
    width: 36px;
    border-top: 4px solid;
    border-radius: 2px;
    opacity: 0.5;
    content: '';
  }
  .handle + .header {
    min-height: 40px;
  }
  .lowered > .window {
    position: fixed;
    inset: auto 0 0;
    height: max(220px, 40dvh);
    padding-bottom: env(safe-area-inset-bottom);
    border-top: 1px solid var(--_border);
    border-radius: calc(var(--_radius) + 4px) calc(var(--_radius) + 4px) 0 0;
    box-shadow: var(--_shadow);
  }
  /* The room goes to the answer. Close stays, beside the handle. */
  .lowered .header {
    position: absolute;
    inset-inline-end: 0;
    border: 0;
  }
  .lowered .header > slot,
  .lowered .tools > :not(:last-child) {
    display: none;
  }

  @media print {
    .docked > .window {
      display: none;
    }
  }
`;
