import { numbersIn } from '../words.js';

export interface Indicator {
  type: string;
  period: number;
}

/** A change to the list of indicators. */
export type IndicatorEdit = (list: Indicator[]) => Indicator[];

export type Verb = 'add' | 'remove' | 'change' | 'only';

const TYPES: [type: string, words: RegExp, usualPeriod: number][] = [
  ['ema', /(?<![a-z])emas?(?![a-z])|exponential(?: moving)? averages?|指数(?:移动)?(?:平均线?|均线)/, 20],
  ['bollinger', /bollinger|(?<![a-z])(?:boll|bb)(?![a-z])|布林/, 20],
  ['rsi', /(?<![a-z])rsi(?![a-z])|relative strength|相对强弱/, 14],
  ['sma', /(?<![a-z])s?mas?(?![a-z])|moving averages?|均线|移动平均|(?<=\d ?)日线/, 20],
];

export const label = ({ type, period }: Indicator): string =>
  `${type === 'bollinger' ? 'Bollinger' : type.toUpperCase()} ${period}`;

export function verbIn(text: string): Verb | undefined {
  if (/\b(?:remove|delete|drop|hide|clear|erase|off|rid|without)\b|删|去掉|移除|清|隐藏|关闭|取消/.test(text))
    return 'remove';
  if (/\b(?:only|indicators to)\b|只|指标[设改换]/.test(text)) return 'only';
  if (/\b(?:change|set|make)\b|改|设为|设置|调/.test(text)) return 'change';
  if (/\b(?:add|show|put|plot|overlay|apply|draw|mark)\b|加|显示|画(?!线)/.test(text)) return 'add';
}

/** The indicators that a clause names, in its order, each with the numbers that belong to it. */
function mentionsIn(text: string): { type: string; periods: number[]; usual: number }[] {
  const any = new RegExp(`(${TYPES.map(([, words]) => words.source).join('|')})`);
  // Split on a captured name, the parts alternate: words, name, words, name, words.
  const parts = text.split(any);
  const numbersLead = numbersIn(parts[0]!).length > 0;
  return parts.flatMap((name, index) => {
    if (index % 2 === 0) return [];
    const [type, , usual] = TYPES.find(([, words]) => words.test(name)) ?? TYPES.at(-1)!;
    const around = parts.length === 3 ? `${parts[0]} ${parts[2]}` : parts[numbersLead ? index - 1 : index + 1]!;
    return { type, periods: numbersIn(around), usual };
  });
}

export const namesIndicator = (text: string): boolean => mentionsIn(text).length > 0;

/** What a clause does to the list, if it names any indicator. */
export function indicatorEdit(text: string, verb: Verb): IndicatorEdit | undefined {
  const mentions = mentionsIn(text);
  if (mentions.length === 0) return verb === 'remove' && /indicators|指标/.test(text) ? () => [] : undefined;
  const wanted = mentions.flatMap(({ type, periods, usual }) =>
    (periods.length > 0 ? periods : [usual]).map((period) => ({ type, period })),
  );
  const without = (list: Indicator[], gone: typeof mentions): Indicator[] =>
    list.filter(
      (one) =>
        !gone.some(({ type, periods }) => type === one.type && (!periods.length || periods.includes(one.period))),
    );
  const adding = (list: Indicator[], added: Indicator[]): Indicator[] => [
    ...list,
    ...added.filter((one) => !list.some((other) => label(other) === label(one))),
  ];

  if (verb === 'remove') return (list) => without(list, mentions);
  if (verb === 'only') return () => wanted;
  if (verb === 'add') return (list) => adding(list, wanted);
  // "Change the SMA to 50", "change SMA 20 to 50" and "change the SMA to an EMA 50" all end with what is wanted.
  const old = { ...mentions[0]!, periods: mentions[0]!.periods.slice(0, mentions.length > 1 ? undefined : -1) };
  return (list) => adding(without(list, [old]), wanted.slice(-1));
}
