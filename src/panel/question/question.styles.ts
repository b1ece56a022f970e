import { css } from 'lit';

export const questionStyles = css`
  .question-head {
    display: flex;
    gap: 8px;
    font-size: 14px;
  }
  .question-head p,
  p.answer {
    white-space: pre-wrap;
  }
  .question form,
  .question label,
  .question .ticks {
    display: grid;
    gap: 3px;
    grid-template-columns: minmax(0, 1fr);
  }
  .question form {
    gap: 8px;
    padding-block: 2px 3px;
  }
  .question .option {
    justify-content: start;
    font-weight: 400;
    text-align: start;
  }
  .question .tick {
    display: flex;
    gap: 8px;
    align-items: center;
    min-height: 28px;
    cursor: pointer;
  }
  .question .tick input {
    flex: none;
    width: 16px;
    height: 16px;
    margin: 0;
    accent-color: var(--_accent);
  }
  .question label:not(.tick) > :is(input, select) {
    width: 100%;
    min-height: 34px;
    padding: 4px 8px;
    border: 1px solid color-mix(in srgb, var(--_muted) 55%, var(--_border));
    border-radius: calc(var(--_radius) * 0.6);
    background: var(--_background);
    color: inherit;
    font: inherit;
  }
  .question :not(.tick) > .caption {
    font-weight: 500;
  }
  .question small {
    color: var(--_muted);
    font-size: 12px;
    font-weight: 400;
  }
  .question .description {
    display: block;
  }
  .question .form-problem {
    color: var(--_bad);
  }
  .question .form-problem:empty {
    position: absolute;
  }
  .question .buttons {
    align-items: center;
  }
  .question > :is(.answer, .muted) {
    margin-inline-start: 28px;
  }
  p.answer,
  .answer dd {
    font-weight: 500;
  }
  /* iOS zooms in on a field with smaller text. */
  @media (pointer: coarse) {
    .question label:not(.tick) > :is(input, select) {
      font-size: 16px;
    }
    .question :is(.tick, button) {
      min-height: 40px;
    }
  }
`;
