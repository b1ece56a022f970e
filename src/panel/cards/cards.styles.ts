import { css } from 'lit';

export const cardStyles = css`
  .card {
    --_tone: var(--_muted);
    display: grid;
    gap: 6px;
    grid-template-columns: minmax(0, 1fr);
    padding: 9px 12px;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    font-size: 13px;
  }
  .card[data-status='done'] {
    --_tone: var(--_good);
  }
  .card[data-status='failed'] {
    --_tone: var(--_bad);
  }
  .card[data-status='unknown'] {
    --_tone: var(--_wary);
  }
  .card:is([data-status='approval'], [data-status='running'], [data-status='pending']) {
    --_tone: var(--_accent);
  }
  .card:is([data-status='approval'], [data-status='failed'], [data-status='unknown']) {
    border-color: color-mix(in srgb, var(--_tone) 55%, var(--_border));
  }
  .card-head {
    display: flex;
    flex-wrap: wrap;
    gap: 0 8px;
    align-items: start;
  }
  .badge {
    display: grid;
    flex: none;
    place-items: center;
    width: 20px;
    height: 20px;
    border-radius: 50%;
    background: color-mix(in srgb, var(--_tone) 14%, transparent);
    color: var(--_tone);
  }
  .badge .icon {
    stroke-width: 2.4;
  }
  .card-title {
    flex: 1 1 50%;
    color: var(--_muted);
  }
  .card-title b {
    color: var(--_text);
  }
  .card-status {
    margin-inline-start: auto;
    color: var(--_tone);
    font-weight: 500;
  }
  .undo-problem {
    color: var(--_bad);
  }
  dl {
    display: grid;
    grid-template-columns: fit-content(40%) minmax(0, 1fr);
    gap: 3px 12px;
    font-size: 12.5px;
  }
  dt,
  .sign {
    color: var(--_muted);
  }
  dd > * + * {
    margin-inline-start: 5px;
  }
  .arrow {
    display: inline-block;
  }
  ins {
    font-weight: 500;
    text-decoration: none;
  }
  .fields {
    max-height: 220px;
    margin-block: 2px 6px;
    padding: 7px 10px;
    overflow: auto;
    border-radius: calc(var(--_radius) * 0.6);
    background: var(--_surface);
  }
  .fields dd {
    white-space: pre-wrap;
    text-align: match-parent;
  }
  dd dl {
    gap: 1px 8px;
  }
  .fields ol {
    margin: 0;
    padding-inline-start: 20px;
    white-space: normal;
  }
  .record {
    max-height: 4.5em;
    overflow: auto;
    font-weight: 600;
  }
  .destroy {
    --_accent: var(--_bad);
    --_on-accent: light-dark(#fff, #11141c);
  }
  .approval {
    display: grid;
    gap: 6px;
    grid-template-columns: minmax(0, 1fr);
    padding-bottom: 3px;
  }
  .approval p {
    font-size: 14px;
  }
  .approval ol {
    margin: 0;
    padding-inline-start: 20px;
  }
  .approval li > * {
    display: block;
    margin-bottom: 4px;
  }
  .approval li > p {
    font-weight: 600;
  }
  .card-foot {
    position: relative;
    min-height: 26px;
    margin: -2px -3px -4px;
  }
  .undo {
    position: absolute;
    top: 0;
    inset-inline-end: -2px;
    gap: 4px;
    min-height: 26px;
    padding: 0 6px;
    font-size: 12.5px;
  }

  .marker {
    position: absolute;
    bottom: 10px;
    left: 50%;
    padding-inline: 10px 14px;
    border-radius: 16px;
    box-shadow: 0 2px 10px #0003;
    translate: -50%;
    white-space: nowrap;
  }
  .marker.above {
    top: 10px;
    bottom: auto;
  }
`;
