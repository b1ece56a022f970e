import { css } from 'lit';

/** Colours, and the controls that every part shares. */
export const themeStyles = css`
  :host {
    all: initial;
    display: block;
    visibility: inherit;
    color-scheme: inherit;
    direction: ltr;
    /* It takes its box's size, and this one where the box has none. */
    container: frame / size;
    contain-intrinsic-size: 320px 480px;
    min-width: 0;
    min-height: 0;
  }

  .frame {
    --accent: var(--agent-accent, light-dark(#3b55d9, #8da2ff));
    --page: light-dark(#fff, #17191e);
    --shade: light-dark(#f6f7f9, #1f2228);
    --rule: light-dark(#e2e5ea, #30343d);
    --edge: light-dark(#8a919e, #6f7785);
    --text: light-dark(#1b1f27, #e6e8ec);
    --muted: light-dark(#565e6c, #a6adba);
    --good: light-dark(#116932, #6fd595);
    --bad: light-dark(#b01d1d, #ff9a94);
    --warn: light-dark(#7f4f00, #efc063);
    --blue: light-dark(#1751b8, #8fb9ff);
    --violet: light-dark(#7030b8, #cfaaff);
    --chosen: color-mix(in srgb, var(--accent) 12%, var(--page));
    --mono: ui-monospace, 'SF Mono', Menlo, Consolas, 'Liberation Mono', monospace;
    background: var(--page);
    color: var(--text);
    font: 12px/1.5 var(--agent-font, system-ui, sans-serif);
    font-variant-numeric: tabular-nums;
  }

  * {
    box-sizing: border-box;
    scrollbar-width: thin;
  }

  :focus-visible {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }

  [tabindex='-1']:not(button) {
    outline: none;
  }

  button {
    min-height: 24px;
    margin: 0;
    padding: 0 8px;
    border: 0;
    border-radius: 5px;
    background: none;
    color: inherit;
    font: inherit;
    white-space: nowrap;
    cursor: pointer;
  }

  button:hover {
    background: color-mix(in srgb, var(--text) 7%, transparent);
  }

  button.primary {
    padding: 2px 14px;
    border: 1px solid var(--accent);
    background: var(--chosen);
    font-weight: 600;
  }

  button[aria-disabled='true'] {
    cursor: progress;
  }

  button[aria-pressed='true'] {
    background: var(--chosen);
    color: var(--text);
    box-shadow: inset 0 0 0 1px color-mix(in srgb, var(--accent) 55%, transparent);
  }

  .link,
  button.link:hover {
    padding: 0;
    background: none;
    color: var(--blue);
    text-decoration: underline;
    text-underline-offset: 2px;
    cursor: pointer;
  }

  input,
  textarea {
    margin: 0;
    padding: 3px 8px;
    border: 1px solid var(--edge);
    border-radius: 5px;
    background: var(--page);
    color: var(--text);
    font: inherit;
    appearance: none;
  }

  ::placeholder {
    color: var(--muted);
    opacity: 1;
  }

  textarea {
    display: block;
    width: 100%;
    resize: vertical;
  }

  code,
  pre,
  textarea {
    font: 11.5px/1.55 var(--mono);
  }

  b,
  strong {
    font-weight: 600;
  }

  mark {
    border-radius: 2px;
    background: #ffe27a;
    color: #1b1f27;
  }

  .muted {
    color: var(--muted);
  }

  .number {
    text-align: right;
  }

  .unseen {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
  }

  .good {
    --tone: var(--good);
  }

  .bad {
    --tone: var(--bad);
  }

  .warn {
    --tone: var(--warn);
  }

  .busy {
    --tone: var(--blue);
  }

  .plain {
    --tone: var(--muted);
  }

  .badge,
  .note,
  .notice {
    background: color-mix(in srgb, var(--tone) 10%, var(--page));
  }

  .badge {
    display: inline-block;
    flex: none;
    max-width: 100%;
    padding: 0 6px;
    overflow: hidden;
    border-radius: 9px;
    color: var(--tone);
    font-size: 11px;
    font-weight: 500;
    line-height: 18px;
    text-overflow: ellipsis;
    vertical-align: middle;
    white-space: nowrap;
  }

  @media (prefers-reduced-motion: no-preference) {
    .badge.busy {
      animation: pulse 1.2s ease-in-out infinite alternate;
    }
  }

  @keyframes pulse {
    to {
      box-shadow: inset 0 0 0 1px var(--tone);
    }
  }

  @media (forced-colors: active) {
    .badge,
    .note,
    pre {
      border: 1px solid;
    }

    button[aria-pressed='true'] {
      border: 2px solid Highlight;
    }

    /* Bars and swatches say nothing without their colours. */
    i {
      forced-color-adjust: none;
      outline: 1px solid CanvasText;
    }
  }
`;
