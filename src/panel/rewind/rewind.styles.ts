import { css } from 'lit';

export const rewindStyles = css`
  .editor {
    display: grid;
    flex: 1;
    gap: 6px;
    grid-template-columns: minmax(0, 1fr);
    padding: 6px 8px 8px;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    background: var(--_surface);
  }
  .editor:has(textarea:focus) {
    border-color: var(--_accent);
    outline: 1px solid var(--_accent);
  }
  .editor .buttons {
    justify-content: end;
  }
  .editor .form-problem {
    color: var(--_bad);
    font-size: 13px;
  }
  .editor .form-problem:empty {
    position: absolute;
  }
  .row.rewind {
    margin-top: 16px;
    padding-bottom: 12px;
    scroll-margin: 14px;
  }
  .rewind > b {
    font-size: 14px;
  }
  .rewind > p {
    display: flex;
    gap: 6px;
    align-items: center;
    font-weight: 500;
  }
  .rewind > p .icon {
    width: 14px;
    height: 14px;
  }
  .rewind-remaining {
    color: var(--_wary);
  }
  .rewind ul {
    margin-top: -4px;
    padding-inline-start: 20px;
    list-style: none;
  }
  .rewind li .muted {
    margin-inline-start: 4px;
  }
  .rewind .buttons {
    margin-top: 4px;
  }
`;
