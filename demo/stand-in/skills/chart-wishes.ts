// Reads what each clause wants of the chart. Turning that into calls is for charts.ts.
import type { Context } from '../skill.js';
import type { Clause } from '../words.js';
import { namesLine } from './drawings.js';
import { indicatorEdit, namesIndicator, verbIn, type IndicatorEdit, type Verb } from './indicators.js';
import { symbolIn } from './symbols.js';
import { timeframeIn } from './timeframes.js';

type Want =
  | { kind: 'timeframe'; timeframe: string }
  | { kind: 'indicators'; edit: IndicatorEdit }
  | { kind: 'draw'; text: string }
  | { kind: 'reset' | 'clear' | 'open' | 'describe' };

/** `symbol` is the last one that the message has named. */
export type Wish = Want & { at: number; symbol?: string };

const ABOUT_CHART = /\bchart\b|indicators|timeframe|图表|指标|周期/;
const PRICE = /price|quote|价/;
const RESET = /(?:\b(?:reset|restore|default)\b|重置|恢复|默认).*(?:indicator|指标)|指标.*(?:重置|恢复|默认)/;
const ALL_DRAWINGS = /\b(?:drawings|lines)\b|画线|绘图|图形|(?:所有|全部).*线|线条/;
/** All that may stand beside a period or a symbol in a wish to see it. "Delete the weekly report" is no such wish. */
const VIEWING =
  /\b(?:can|could|would|will|you|please|i|d|we|want|need|like|let|s|us|me|to|the|a|an|it|this|my|of|for|on|in|into|at|as|now|again|instead|open|switch|change|set|make|use|put|give|show|see|look|view|display|go|back|price|chart|page|candles?|candlesticks?|bars?|timeframe|time|frame|period|interval|symbol|k)\b/g;

function wantOf(text: string, verb: Verb): Want | undefined {
  if (RESET.test(text)) return { kind: 'reset' };
  const edit = indicatorEdit(text, verb);
  if (edit) return { kind: 'indicators', edit };
  if (verb === 'remove') return ALL_DRAWINGS.test(text) ? { kind: 'clear' } : undefined;
  return namesLine(text) ? { kind: 'draw', text } : undefined;
}

/** "20 and 50 EMA", "lines at 150 and 160": a clause of only a number is moved into the one that it belongs to. */
function joinBareNumbers(clauses: Clause[]): Clause[] {
  const kept: Clause[] = [];
  const isHost = (other?: Clause) => other && !other.asks && (namesIndicator(other.text) || namesLine(other.text));
  for (const [index, clause] of clauses.entries()) {
    const [, lead, number] =
      /^(add |show |添加|加上)?(?:an? |the |period )?([\d.]+)(?:-period|日)?$/.exec(clause.text) ?? [];
    const host = !lead && isHost(kept.at(-1)) ? kept.at(-1) : clauses.slice(index + 1).find(isHost);
    if (number && host) {
      host.text = host.at < clause.at ? `${host.text} ${number}` : `${clause.text} ${host.text}`;
      clause.understood = true;
    } else kept.push(clause);
  }
  return kept;
}

function wantsOf(clause: Clause, verb: Verb, symbol = ''): Want[] {
  const aboutPrice = PRICE.test(clause.text) && !/chart|图/.test(clause.text);
  if (clause.asks) return ABOUT_CHART.test(clause.text) && !aboutPrice ? [{ kind: 'describe' }] : [];
  const { timeframe, rest } = timeframeIn(clause.text);
  const period: Want[] = timeframe ? [{ kind: 'timeframe', timeframe }] : [];
  const want = wantOf(rest, verb);
  if (want) return [...period, want];
  if (aboutPrice || /[a-z]/.test(rest.replace(symbol.toLowerCase(), '').replace(VIEWING, ''))) return [];
  if (timeframe) return verbIn(rest) === 'remove' ? [] : period;
  return symbol || /chart|图表/.test(rest) ? [{ kind: 'open' }] : [];
}

export function chartWishes(clauses: Clause[], context: Context): Wish[] {
  let symbol: string | undefined;
  let removing = false;
  return joinBareNumbers(clauses).flatMap((clause) => {
    // "Remove the SMA and the RSI" removes both. "Replace the SMA with an EMA" has been split at "with".
    const replaces = /\breplace\b/.test(clause.text);
    const verb = replaces ? 'remove' : (verbIn(clause.text) ?? (removing ? 'remove' : 'add'));
    removing = verb === 'remove' && !replaces;

    const named = symbolIn(clause, context);
    const wants = wantsOf(clause, verb, named);
    if (wants.length === 0) return [];
    clause.understood = true;
    symbol = named ?? symbol;
    return wants.map((want) => ({ ...want, at: clause.at, symbol }));
  });
}
