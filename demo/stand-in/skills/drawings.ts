import type { Target } from '../page.js';
import { invoke, type Context, type Move } from '../skill.js';
import { datesIn, numbersIn } from '../words.js';

const LOW = /\blow(?:est)?\b|\bsupport\b|低点|最低|支撑/;
const HIGH = /\bhigh(?:est)?\b|\bresistance\b|高点|最高|阻力|压力/;
const TREND = /\btrend|趋势线/;
const HORIZONTAL =
  /\b(?:horizontal|lines? at|level|support|resistance)\b|\bdraw\b.*\blines?\b|水平线|横线|支撑|阻力|压力|画.*线/;

export const namesLine = (text: string): boolean => TREND.test(text) || HORIZONTAL.test(text);

/** The lines that a clause asks for. A place that it does not give in numbers comes from the chart's state. */
export function draw(text: string, chart: Target, say: Context['say']): (Move | string)[] {
  const { last, recentLow, recentHigh } = chart.state?.prices ?? {};
  const prices = numbersIn(text);
  const dates = datesIn(text);

  if (TREND.test(text)) {
    const given = dates.length === 2 && prices.length === 2;
    const [from, to] = given
      ? dates.map((time, index) => ({ time, price: prices[index] }))
      : [recentLow, recentHigh].sort((a, b) => a.time.localeCompare(b.time));
    if (!given && (!from || dates.length + prices.length > 0)) {
      const example = '2025-06-02 150, 2025-12-01 180';
      return [
        say(
          `Give a date and a price for each end, as in “trend line from ${example.replace(',', ' to')}”.`,
          `请给出两端的日期和价格，例如“趋势线从 ${example.replace(',', ' 到')}”。`,
        ),
      ];
    }
    const about = say(
      `Draw a trend line from ${from.price} to ${to.price}`,
      `画趋势线（${from.price} 到 ${to.price}）`,
    );
    return [{ call: invoke(chart, 'draw', { type: 'trend', from, to }), about }];
  }

  const isLast = /\b(?:last|current|close)\b|现价|当前|收盘/.test(text);
  const landmark = LOW.test(text) ? recentLow : HIGH.test(text) ? recentHigh : isLast ? last : undefined;
  if (prices.length === 0 && !landmark) return [say('At what price should the line be?', '这条线要画在什么价位？')];
  return (prices.length > 0 ? prices : [landmark.price]).map((price) => ({
    call: invoke(chart, 'draw', { type: 'horizontal', price }),
    about: say(`Draw a horizontal line at ${price}`, `在 ${price} 画水平线`),
  }));
}
