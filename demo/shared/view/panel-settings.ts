// What every host gives its <agent-panel>.
import { t } from '../language/translate.js';

export const INSTRUCTIONS =
  'You work in a trading workbench with fictional symbols and generated prices. Help with the chart and with ' +
  'backtests, answer briefly in the language of the user, and give no investment advice.';

export const WELCOME = t(
  'I can change the chart, look up prices and run backtests, with the same actions as your clicks.',
);

export const SUGGESTIONS = [
  'Show the weekly chart with a 50-period EMA',
  'Draw a trend line from the recent high to the low',
  'Backtest 10/30 with 50,000 capital',
  'What is the price of NIMBUS?',
  '切换到周线，加上布林带',
].map(t);

/** Where this matches there is no room beside the page, and the panel floats. The style sheet has the same width. */
export const NARROW = '(max-width: 899px)';

/** Says who answers. `name` is null while the stand-in does. */
export const modelNotice = (name: string | null): string =>
  t(
    name
      ? `Answers come from ${name}, through this server.`
      : 'Answers come from a rule-based stand-in, not a language model. To connect one, start the demo with ' +
          'OPENAI_MODEL and OPENAI_API_KEY or OPENAI_BASE_URL.',
  );
