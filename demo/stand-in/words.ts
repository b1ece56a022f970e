// Turns what people type into the plain clauses that skills match: lower case, ASCII digits, one wish in each.

export interface Clause {
  /** Its place in the message. */
  at: number;
  text: string;
  /** With its capitals, and its numbers as they were written. */
  typed: string;
  /** It asks what or why, and so must change nothing. "Can you…?" is a request. */
  asks: boolean;
  /** Set by the skill that makes sense of it. */
  understood?: boolean;
}

const DIGITS = '零一二三四五六七八九';
const UNITS: Record<string, number> = { 十: 10, 百: 100, 千: 1000, 万: 10_000 };

/** 二十, 五万, 1.5万, 3万5千, and 3万5, which is the same. */
function chineseNumber(text: string): number {
  let [total, section, value, unit] = [0, 0, 0, 10];
  for (const part of text.replaceAll('两', '二').match(/[\d.]+|./g)!) {
    if (part === '零') unit = 10;
    if (!UNITS[part]) {
      value = DIGITS.includes(part) ? DIGITS.indexOf(part) : Number(part);
      continue;
    }
    unit = UNITS[part];
    if (part === '万') [total, section] = [(section + value) * unit, 0];
    else section += (value || 1) * unit;
    value = 0;
  }
  return total + section + (value < 10 ? (value * unit) / 10 : value);
}

const SCALES: Record<string, number> = { k: 1e3, thousand: 1e3, w: 1e4, million: 1e6 };
const exact = (value: number): string => String(Number(value.toPrecision(12)));

function normalise(typed: string): string {
  return (
    typed
      .toLowerCase()
      .replace(/(\d{4}) ?[年/.-] ?(\d\d?) ?[月/.-] ?(\d\d?)[日号]?/g, (_, year, month, day) =>
        [year, month.padStart(2, '0'), day.padStart(2, '0')].join('-'),
      )
      .replace(/(?<=\d),(?=\d{3}(?!\d))/g, '')
      // "1w" is a week and "5w" is 5万, as people write it.
      .replace(/(?<![\d.])(?!1 ?w)(\d+(?:\.\d+)?) ?(k|w|thousand|million)(?![a-z线])/g, (_, value, scale) =>
        exact(value * SCALES[scale]!),
      )
      // The 一 of 一条线 or 一下 is an article, not a parameter.
      .replace(
        /(?:[\d.]+ ?(?=[十百千万]))?[零一二两三四五六七八九十百千万][零一二两三四五六七八九十百千万\d]*/g,
        (text, at, whole) =>
          text === '一' && !/^(小时|分钟)/.test(whole.slice(at + 1))
            ? text
            : exact(chineseNumber(text.replace(' ', ''))),
      )
      .replace(/\s+/g, ' ')
      .trim()
  );
}

const BREAK =
  /[;!?。、\n]|\.(?!\d|[\w.+-]*@|(?<=@[\w.-]+)\w)|,(?!\d{3}(?!\d))|\b(?:and|then|with|also|plus|but)\b|并且|然后|以及|同时|并|再|和|及|与/i;
const QUESTION = /^(?:what|which|why|how|where|when|who|is|are|does|did|should)\b|什么|多少|哪|怎么|如何|是否|有没有/;
const POLITENESS = /^(?:please|thanks|thank you|ok|okay|now|hi|hello|hey|请|谢谢|好的?|你好|您好)$/;

export function clausesOf(words: string): Clause[] {
  const clauses: Clause[] = [];
  // A sentence that starts as a question is one to its end: "What are SMA and EMA?"
  for (const sentence of words.normalize('NFKC').split(/(?<=[?!;。\n]|\. )/)) {
    let asks = false;
    for (const typed of sentence.split(BREAK).map((part) => part.trim())) {
      const text = normalise(typed);
      if (!/[\p{L}\d]/u.test(text) || POLITENESS.test(text)) continue;
      asks =
        QUESTION.test(text) ||
        (asks && !/^(?:add|show|switch|draw|open|run|backtest)\b|切换|添加|加上|画|打开/.test(text));
      clauses.push({ at: clauses.length, text, typed, asks });
    }
  }
  return clauses;
}

export const isNegated = ({ text }: Clause): boolean => /\b(?:not|never|don['’]?t)\b|不要|不用|不想|别/.test(text);

export const datesIn = (text: string): string[] => text.match(/\d{4}-\d\d-\d\d/g) ?? [];

export const numbersIn = (text: string): number[] =>
  (text.replace(/\d{4}-\d\d-\d\d/g, '').match(/(?:(?<![\w-])-)?\d+(?:\.\d+)?/g) ?? []).map(Number);
