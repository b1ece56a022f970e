import { css } from 'lit';

// Blocks have a margin above and none below, so that spacing needs no rule about what comes last: such a rule would
// restyle a block each time that another is added.
export const markdownStyles = css`
  .markdown {
    min-inline-size: 0;
    color: var(--_text);
    white-space: pre-line;
    overflow-wrap: break-word;
  }
  :where(.markdown) :is(p, ul, ol, blockquote, .md-code, .md-table, .md-formula) {
    margin: 0.75em 0 0;
  }
  .markdown :is(h1, h2, h3, h4, h5, h6) {
    margin: 1.25em 0 -0.2em;
    font-size: 1em;
    font-weight: 650;
    line-height: 1.35;
  }
  .markdown h1 {
    font-size: 1.36em;
  }
  .markdown h2 {
    font-size: 1.2em;
  }
  .markdown h3 {
    font-size: 1.07em;
  }
  .markdown hr {
    margin: 1.25em 0;
    border: 0;
    border-block-start: 1px solid var(--_border);
  }
  .markdown blockquote {
    padding-inline-start: 0.9em;
    border-inline-start: 3px solid var(--_border);
    color: var(--_muted);
  }
  /* The indent is each item's own, since a group would clip a marker that hung outside it. */
  .markdown :is(ul, ol) {
    padding: 0;
  }
  .markdown li {
    margin-inline-start: 1.7em;
  }
  .markdown .md-wide > li,
  .markdown .md-wide > .md-group > li {
    margin-inline-start: 3em;
  }
  .markdown li,
  .markdown li > :is(ul, ol) {
    margin-block-start: 0.25em;
  }
  .markdown .md-loose > li,
  .markdown .md-loose > .md-group > li {
    margin-block-start: 0.6em;
  }
  .markdown li::marker {
    color: var(--_muted);
  }
  .markdown.markdown > :first-child,
  .markdown.markdown :is(li, blockquote, ul, ol) > :first-child:not(input),
  .markdown .md-task > input + p {
    margin-block-start: 0;
  }
  .markdown :is(ul, ul > .md-group) > .md-task {
    list-style: none;
  }
  .markdown .md-task > input {
    float: inline-start;
    box-sizing: border-box;
    inline-size: 1em;
    block-size: 1em;
    margin-block: 0.28em 0;
    margin-inline: 0 0.4em;
    border: 1px solid var(--_muted);
    border-radius: 0.25em;
    color: var(--_accent);
    font: inherit;
    appearance: none;
  }
  .markdown .md-task > :checked {
    border-color: currentColor;
  }
  .md-task > :checked::before {
    content: '';
    display: block;
    width: 0.2em;
    height: 0.45em;
    margin: 0.08em auto;
    border: solid;
    border-width: 0 2px 2px 0;
    rotate: 45deg;
  }
  .markdown :is(ul, ul > .md-group) > .md-task > input {
    margin-inline-start: -1.4em;
  }
  .markdown strong {
    font-weight: 650;
  }
  .markdown a {
    color: var(--_accent);
    text-decoration: underline;
    text-underline-offset: 0.18em;
  }
  /* Code and addresses keep their own order inside right-to-left text. */
  .markdown :is(code, a) {
    unicode-bidi: plaintext;
  }
  .markdown img {
    max-inline-size: 100%;
    border-radius: calc(var(--_radius) * 0.6);
    vertical-align: middle;
  }
  .markdown code {
    padding: 0.12em 0.35em;
    border-radius: 0.35em;
    background: color-mix(in srgb, var(--_text) 8%, transparent);
    font: 0.9em var(--_mono);
  }
  .markdown :focus-visible {
    outline: 2px solid var(--_accent);
    outline-offset: -2px;
  }
  .markdown a:focus-visible {
    outline-offset: 1px;
  }
  .md-plain {
    white-space: pre-wrap;
  }
  .md-plain > span,
  .md-code code > span {
    display: block;
  }
  /* Inline, so that copied text gains no line break. */
  .md-section {
    display: inline-block;
    inline-size: 100%;
    vertical-align: top;
    white-space: pre-wrap;
  }
  .md-gap {
    display: inline-block;
  }
  .md-group {
    contain: content;
    contain-intrinsic-block-size: auto 1200px;
  }
  .md-lazy {
    content-visibility: auto;
  }

  .md-code,
  .md-table {
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 0.75);
  }
  .md-code {
    background: var(--_surface);
    color: var(--_text);
  }
  .md-code > div {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding-block-start: 4px;
    padding-inline: 12px 4px;
    color: var(--_muted);
    font-size: 0.86em;
    white-space: nowrap;
    -webkit-user-select: none;
    user-select: none;
  }
  .md-code > div > span {
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .markdown .md-code button {
    flex: none;
    min-block-size: 26px;
    padding: 0 8px;
    border: 0;
    border-radius: calc(var(--_radius) * 0.5);
    background: none;
    color: inherit;
    font: inherit;
    cursor: pointer;
  }
  .markdown .md-code button:hover {
    background: color-mix(in srgb, var(--_text) 8%, transparent);
    color: var(--_text);
  }
  .md-code pre {
    margin: 0;
    padding: 2px 12px 10px;
    overflow-x: auto;
    font: inherit;
    white-space: pre;
    tab-size: 4;
  }
  .markdown .md-code code {
    display: block;
    padding: 0;
    background: none;
    line-height: 1.6;
    unicode-bidi: normal;
  }

  .markdown ::slotted(*) {
    white-space: normal;
  }
  .markdown ::slotted(div) {
    overflow: auto hidden;
  }
  .md-code ::slotted(div) {
    margin: 2px 12px 10px;
    font-size: 0.9em;
    direction: ltr;
  }
  .md-math {
    white-space: pre-wrap;
  }

  .md-table {
    overflow-x: auto;
  }
  .md-table table {
    inline-size: 100%;
    border-spacing: 0;
    font-size: 0.93em;
    font-variant-numeric: tabular-nums;
  }
  .md-table :is(th, td) {
    min-inline-size: 3em;
    padding: 6px 10px;
    vertical-align: top;
  }
  .md-table thead {
    background: var(--_surface);
  }
  .md-table th {
    font-weight: 600;
  }
  .md-table :is(th:not([align]), [align='left']) {
    text-align: start;
  }
  .md-table tbody td {
    border-block-start: 1px solid var(--_border);
  }
  /* Columns that fit their content would have every row measured again for each new one. */
  .md-long,
  .md-long > * {
    display: block;
  }
  .md-long {
    min-inline-size: min-content;
  }
  .md-long tr {
    display: flex;
  }
  .md-long tr > * {
    flex: 1 0 auto;
    inline-size: 5em;
  }
`;
