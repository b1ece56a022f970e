// The words for a synthesizer's modules and parameters. The text is normalised, so 三角波 reads "3角波".

/** A module that a clause speaks of. With no type, it is "it" or "them". */
export interface Mention {
  type?: string;
  /** The 2 of "oscillator 2". */
  number?: number;
  /** The 220 of "the 220 Hz oscillator". */
  frequency?: number;
  all?: boolean;
  /** The type that "it" must have, going by the rest of the clause. */
  implied?: string;
}

export type Settings = Record<string, number | string>;

const TYPES: Record<string, string> = {
  oscillator: String.raw`\b(?:oscillator|osc|vco)s?(?![a-z])|[振震]荡器`,
  filter: String.raw`\b(?:filter|vcf)s?(?![a-z])|滤波器?`,
  gain: String.raw`\b(?:gain|amplifier|amp|vca)s?(?![a-z])|增益|放大器`,
  output: String.raw`\b(?:output|speaker)s?\b|输出|扬声器`,
};
const ANY_TYPE = Object.values(TYPES).join('|');

const CHOICES: [parameter: string, value: string, words: RegExp][] = [
  ['waveform', 'sine', /\bsine|正弦/],
  ['waveform', 'triangle', /\btriang|3角/],
  ['waveform', 'square', /\bsquare|方波|矩形/],
  ['waveform', 'sawtooth', /\bsaw|锯齿/],
  ['mode', 'lowpass', /\blow.?pass|低通/],
  ['mode', 'highpass', /\bhigh.?pass|高通/],
  ['mode', 'bandpass', /\bband.?pass|带通/],
];

const NAMES: Record<string, RegExp> = {
  cutoff: /cut.?off|截止/,
  resonance: /resonance|\bq\b|共振|谐振/,
  volume: /volume|音量/,
  frequency: /freq|pitch|hz|频率|音高|赫/,
  level: /level|电平/,
};

/** The type that has each parameter, and the parameter that a bare number means for each type. */
const OWNERS: Record<string, string> = {
  waveform: 'oscillator',
  mode: 'filter',
  cutoff: 'filter',
  resonance: 'filter',
  frequency: 'oscillator',
  level: 'gain',
  volume: 'output',
};
const MAIN: Record<string, string> = { oscillator: 'frequency', filter: 'cutoff', gain: 'level', output: 'volume' };

const MENTION = new RegExp(
  String.raw`(?<all>\b(?:all|both|every)(?: of)?(?: the)? |所有的?|全部的?)?` +
    String.raw`(?:(?<frequency>\d+(?:\.\d+)?) ?(?:hz|赫兹?) ?的? ?|第?(?<before>\d+|一) ?号 ?|第(?<nth>\d+|一)个|\b(?<ordinal>first|second|third) )?` +
    String.raw`(?<type>${ANY_TYPE})(?:[ #-]?(?<after>\d\d?|一)(?![\d.个下起]| ?(?:k?hz|%|赫)))?|\b(?:it|its|them)\b|它们?|其`,
  'g',
);

const typeOf = (word: string): string => Object.keys(TYPES).find((type) => new RegExp(TYPES[type]!).test(word))!;

/** The modules that a clause names, in its order, and its text without them. */
export function mentionsIn(text: string): { mentions: Mention[]; rest: string } {
  const mentions = [...text.matchAll(MENTION)].map(({ groups }): Mention => {
    const { all, frequency, before, nth, ordinal, type, after } = groups!;
    if (!type) return {};
    const digits = (before ?? nth ?? after)?.replace('一', '1');
    return {
      type: typeOf(type),
      number: digits ? Number(digits) : ordinal ? ['first', 'second', 'third'].indexOf(ordinal) + 1 : undefined,
      frequency: frequency ? Number(frequency) : undefined,
      all: Boolean(all) || type.endsWith('s'),
    };
  });
  return { mentions, rest: text.replace(MENTION, '@') };
}

/** The type that a clause's words for parameters point to: "square" to an oscillator. */
export function impliedType(text: string): string | undefined {
  const choice = CHOICES.find(([, , words]) => words.test(text))?.[0];
  return OWNERS[choice ?? Object.keys(NAMES).find((name) => NAMES[name]!.test(text)) ?? ''];
}

/** The values that a clause gives to a module of this type. */
export function settingsIn(text: string, type: string): Settings {
  const settings: Settings = {};
  for (const [parameter, value, words] of CHOICES) if (words.test(text)) settings[parameter] = value;
  const numbers = text.replace('3角', '').replace(/100分之([\d.]+)/, '$1%');
  for (const [, lead, digits, unit = ''] of numbers.matchAll(/(\D*?)(-?\d*\.?\d+) ?(khz|%|db)?/g)) {
    const named = Object.keys(NAMES).find((name) => NAMES[name]!.test(lead!.replace(/^ ?(?:hz|赫兹?)/, '')));
    // A filter's "frequency" is its cutoff, and a gain's "volume" its level.
    const isMain = !named || { frequency: /filter/, volume: /gain/, level: /output/ }[named]?.test(type);
    const value = unit === 'db' ? 10 ** (Number(digits) / 20) : Number(digits) * ({ khz: 1000, '%': 0.01 }[unit] ?? 1);
    settings[isMain ? MAIN[type]! : named] = Number(value.toPrecision(6));
  }
  return settings;
}
