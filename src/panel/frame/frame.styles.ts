import { css } from 'lit';

// No rem anywhere: hosts change the root font size.
export const panelStyles = css`
  :host {
    display: block;
    height: 100%;
    min-height: 0;
  }
  :host([layout~='floating' i]),
  :host([layout~='docked' i]) {
    display: contents;
  }
  :host([hidden]),
  [hidden] {
    display: none !important;
  }
  * {
    box-sizing: border-box;
    scrollbar-width: thin;
  }

  .frame {
    /* Inherited properties are the one way in for the host's CSS. */
    all: initial;
    color-scheme: inherit;
    visibility: inherit;
    --_accent: var(--agent-accent, light-dark(#3d55d8, #93a5ff));
    --_on-accent: var(--agent-on-accent, light-dark(#fff, #11141c));
    --_background: var(--agent-background, light-dark(#fff, #16181d));
    --_surface: var(--agent-surface, light-dark(#f3f4f7, #22252d));
    --_text: var(--agent-text, light-dark(#191c23, #e9ebf0));
    --_muted: var(--agent-muted, light-dark(#5b6270, #a2a9b8));
    --_border: var(--agent-border, light-dark(#e1e4ea, #31353f));
    --_good: light-dark(#12703d, #62d493);
    --_bad: light-dark(#b9262b, #ff9490);
    --_wary: light-dark(#855400, #f2c05c);
    --_radius: var(--agent-radius, 12px);
    --_mono: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace;
    --_shadow: 0 12px 40px #0003, 0 2px 8px #0002;
    display: block;
    height: 100%;
    border-radius: inherit;
    color: var(--_text);
    font: 14px/1.55 var(--agent-font, system-ui, 'PingFang SC', 'Microsoft YaHei', sans-serif);
  }
  .window {
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow: hidden;
    border-radius: inherit;
    background: var(--_background);
  }
  p,
  ul,
  dl,
  dd {
    margin: 0;
    padding: 0;
  }
  b {
    font-weight: 600;
  }
  :focus-visible {
    outline: 2px solid var(--_accent);
    outline-offset: 1px;
  }
  .live {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    contain: strict;
  }
  .icon {
    flex: none;
    width: 18px;
    height: 18px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.8;
    stroke-linecap: round;
    stroke-linejoin: round;
  }

  button {
    display: inline-flex;
    flex: none;
    gap: 6px;
    align-items: center;
    justify-content: center;
    min-height: 32px;
    padding: 4px 12px;
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 0.7);
    background: var(--_background);
    color: inherit;
    font: inherit;
    font-size: 13px;
    font-weight: 500;
    cursor: pointer;
  }
  button:hover,
  button[aria-expanded='true'],
  button[aria-current='true'] {
    background: var(--_surface);
    color: var(--_text);
  }
  button:disabled,
  button[aria-disabled='true'] {
    opacity: 0.4;
    cursor: default;
  }
  .quiet {
    border-color: transparent;
    background: none;
    color: var(--_muted);
  }
  .square {
    width: 32px;
    padding: 0;
  }
  .primary,
  button.primary:hover {
    border-color: transparent;
    background: var(--_accent);
    color: var(--_on-accent);
  }
  .primary:hover {
    filter: brightness(1.08);
  }
  .danger {
    color: var(--_bad);
  }

  .header {
    display: flex;
    flex: none;
    gap: 8px;
    align-items: center;
    min-height: 50px;
    padding-inline: 14px 8px;
    border-bottom: 1px solid var(--_border);
  }
  .header b {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .tools {
    display: flex;
    align-items: center;
    margin-inline-start: auto;
  }
  .tools > span {
    display: contents;
  }
  .mark {
    display: grid;
    flex: none;
    place-items: center;
    padding: 4px;
    border-radius: 30%;
    background: color-mix(in srgb, var(--_accent) 13%, transparent);
    color: var(--_accent);
  }
  .notice {
    display: flex;
    gap: 8px;
    align-items: center;
    justify-content: space-between;
    padding: 6px 8px;
    padding-inline-start: 14px;
    background: color-mix(in srgb, var(--_wary) 12%, var(--_background));
    font-size: 13px;
  }

  /* The basis is its height in a box that gives it none. */
  .body {
    position: relative;
    flex: 1 1 360px;
    height: 360px;
    min-height: 0;
  }
  .chat,
  .threads,
  .welcome {
    position: absolute;
    inset: 0;
  }
  .chat[inert] {
    visibility: hidden;
  }
  .welcome {
    display: flex;
    flex-direction: column;
    gap: 14px;
    align-items: center;
    justify-content: safe center;
    padding: 20px;
    overflow: auto;
    text-align: center;
  }
  .welcome .mark {
    padding: 10px;
  }
  .welcome .icon {
    width: 26px;
    height: 26px;
  }
  .welcome p {
    max-width: 340px;
    font-size: 15px;
    text-wrap: balance;
    white-space: pre-line;
  }
  .suggestions {
    display: grid;
    gap: 6px;
    width: min(100%, 340px);
  }
  .suggestions button {
    justify-content: start;
    padding: 7px 12px;
    font-weight: 400;
    text-align: start;
    overflow-wrap: anywhere;
  }

  .queue span {
    overflow: hidden;
    color: var(--_text);
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .queue,
  .problems,
  .composer {
    flex: none;
    align-self: center;
    width: min(100% - 24px, 760px);
  }
  .queue {
    max-height: 84px;
    overflow: auto;
    font-size: 13px;
  }
  .queue li {
    display: flex;
    gap: 8px;
    margin-bottom: 4px;
    padding: 3px 10px;
    border: 1px dashed var(--_border);
    border-radius: 8px;
    color: var(--_muted);
    white-space: nowrap;
  }
  .problems p {
    padding: 0 4px 6px;
    color: var(--_bad);
    font-size: 13px;
    overflow-wrap: anywhere;
  }
  .problems .harmless {
    color: var(--_muted);
  }
  .composer {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
    align-items: end;
    margin-bottom: 12px;
    padding: 6px;
    border: 1px solid color-mix(in srgb, var(--_muted) 45%, var(--_border));
    border-radius: var(--_radius);
  }
  .composer:has(textarea:focus) {
    border-color: var(--_accent);
    outline: 1px solid var(--_accent);
  }
  textarea {
    flex: 1;
    min-width: 0;
    max-height: min(200px, 30vh);
    margin: 0;
    padding: 5px 6px;
    border: 0;
    background: none;
    color: inherit;
    font: inherit;
    line-height: 22px;
    resize: none;
  }
  textarea:focus-visible {
    outline: none;
  }
  textarea:placeholder-shown {
    direction: inherit;
    overflow: hidden;
    white-space: nowrap;
  }
  ::placeholder {
    color: var(--_muted);
    opacity: 1;
  }
  .icon-stop {
    fill: currentColor;
  }
  .thumbnails {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    width: 100%;
  }
  .thumbnails > span {
    display: flex;
  }

  .frame[popover] {
    position: fixed;
    inset: auto;
    inset-block-end: 20px;
    inset-inline-end: 20px;
    height: auto;
  }
  .inline[popover] {
    box-shadow: var(--_shadow);
  }
  .launcher {
    position: relative;
    width: 56px;
    height: 56px;
    padding: 0;
    border-radius: 50%;
    box-shadow: var(--_shadow);
  }
  .launcher .icon {
    width: 28px;
    height: 28px;
  }
  .launcher .sign {
    position: absolute;
    top: -4px;
    inset-inline-end: -4px;
    width: 22px;
    border: 2px solid var(--_background);
    border-radius: 50%;
    background: var(--_bad);
    color: var(--_background);
    font-weight: 700;
    line-height: 18px;
  }
  .floating > .window,
  .dock {
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) + 4px);
    box-shadow: var(--_shadow);
  }
  .floating > .window {
    width: 400px;
    height: min(680px, 100dvh - 40px);
  }
  .dock {
    inset: 12px auto;
    height: auto;
    margin: 0;
    padding: 0;
    overflow: hidden;
    background: var(--_background);
  }

  .sheet > .window {
    position: fixed;
    inset: 0;
    height: 100dvh;
    padding-bottom: env(safe-area-inset-bottom);
  }

  @media (pointer: coarse) {
    /* Below 16px, iOS zooms the page on focus. */
    textarea {
      font-size: 16px;
    }
  }
  @media (forced-colors: active) {
    button[aria-disabled='true'] {
      color: GrayText;
      opacity: 1;
    }
    button[aria-expanded='true'],
    button[aria-current='true'] {
      border-color: Highlight;
    }
  }
`;
