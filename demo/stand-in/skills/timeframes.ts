const NAMED: [timeframe: string, words: RegExp][] = [
  ['1mo', /\bmonthly\b|(?<![\d-] ?)\bmonth\b|\b1[ -]?(?:mo|month|m)\b|月线|月k|月图/],
  ['1w', /\bweekly\b|(?<![\d-] ?)\bweek\b|\b1[ -]?(?:w|week)\b|(?<!\d ?)周[线k图]/],
  ['1d', /\bdaily\b|(?<![\d-] ?)\bday\b|\b1[ -]?(?:d|day)\b|(?<!\d ?)日[线k图]/],
  ['1h', /\bhourly\b|(?<![\d个] ?)小时[线k图]/],
];
const COUNTED = /(\d+|four|one)[ 个-]?(?:(hours?|hr|h)(?![a-z])|(小时)|(?:minutes?|min)\b|(?<=[2-9]|\d\d)m\b|分钟)线?/;

/**
 * The candle period that a clause names, and the clause without it. One that the chart lacks, such as 15 minutes, is
 * passed on for the chart to refuse.
 */
export function timeframeIn(text: string): { timeframe?: string; rest: string } {
  const counted = COUNTED.exec(text);
  if (counted) {
    const count = { one: '1', four: '4' }[counted[1]!] ?? counted[1];
    return { timeframe: `${count}${counted[2] || counted[3] ? 'h' : 'min'}`, rest: text.replace(COUNTED, ' ') };
  }
  const [timeframe, words] = NAMED.find(([, words]) => words.test(text)) ?? [];
  return { timeframe, rest: words ? text.replace(words, ' ') : text };
}
