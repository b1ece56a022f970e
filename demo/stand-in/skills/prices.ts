import type { Skill } from '../skill.js';
import { datesIn } from '../words.js';
import { symbolIn } from './symbols.js';

const PRICE = /\b(?:prices?|quotes?|clos(?:e|ed|ing)|how much|trading at)\b|价格|股价|报价|收盘|现价|多少钱/;
const FILLER =
  /\b(?:what|s|is|was|are|did|the|a|of|for|on|at|me|us|it|its|this|tell|show|get|give|check|look|up|can|could|you|please|last|latest|current|now|today|stock|share|symbol)\b/g;

export const prices: Skill = {
  needs: ['getPrice'],
  example: ['What is the price of NIMBUS?', 'NIMBUS 的股价是多少？'],
  read: (clauses, context) =>
    clauses.flatMap((clause, index) => {
      const { say, page } = context;
      const named = symbolIn(clause, context);
      const continues = clauses[index - 1]?.understood && named?.toLowerCase() === clause.text;
      if (!PRICE.test(clause.text) && !continues) return [];
      // Any other word may be a symbol that is not listed, or a day. The present price would be a wrong answer.
      const rest = clause.text
        .replace(PRICE, '')
        .replace(FILLER, '')
        .replace(named?.toLowerCase() ?? '', '');
      if (/[a-z\d]|[线图]|昨|前天|上周|上个?月|去年/.test(rest.replace(/\d{4}-\d\d-\d\d|price/g, ''))) return [];
      clause.understood = true;
      const symbol = named ?? page.find('chart')?.state?.symbol;
      const move = {
        call: { name: 'getPrice', arguments: { symbol, date: datesIn(clause.text)[0] } },
        about: say(`Look up ${symbol}`, `查询 ${symbol}`),
        done({ close, date, changePercent }: { close: number; date: string; changePercent: number }) {
          const change = `${changePercent > 0 ? '+' : ''}${changePercent}%`;
          return say(
            `${symbol} closed at ${close.toFixed(2)} on ${date} (${change} on the day).`,
            `${symbol} 在 ${date} 收于 ${close.toFixed(2)}（当日 ${change}）。`,
          );
        },
      };
      return { at: clause.at, plan: () => [symbol ? move : say('Of which symbol?', '要查哪个代码？')] };
    }),
};
