// What the clauses of a message ask of a synthesizer.
import type { Clause } from '../words.js';
import { impliedType, mentionsIn, settingsIn, type Mention, type Settings } from './synth-words.js';

export type Wish = { at: number } & (
  | { verb: 'add'; type: string; count: number; settings: Settings[] }
  | { verb: 'set'; module: Mention; text: string }
  /** For `connect`, in the order of the signal. */
  | { verb: 'connect' | 'disconnect' | 'remove'; modules: Mention[] }
  | { verb: 'describe' }
);

const CONNECT = /\b(?:connect(?:ed)?|patch(?= @)|plug|route|wire|send|feed|link)\b|连|接[到入至上]/;
const VERBS: [Wish['verb'], RegExp][] = [
  [
    'disconnect',
    /\b(?:disconnect|unplug|unpatch)\b|\b(?:remove|delete|cut)\b.*\b(?:cable|connection)|断开|拔|[删去移].*(?:连接|线)|(?:连接|线).*[删去移]/,
  ],
  ['remove', /\b(?:remove|delete|drop|rid)\b|删|去掉|移除/],
  ['connect', CONNECT],
  ['add', /\b(?:add|create|make an?|give me|another)\b|添加|新建|创建|(?:加|来)[入上]?[一\d]?个|^加/],
  ['set', /\b(?:set|change|make|turn|tune|switch|raise|lower)\b|设|改|调|换|[提升降][高低]?到/],
];
/** "Raise it by 100" must not set it to 100. */
const RELATIVE = /\bby\b|(?:up|down) \d|(?:[提调升][高大]|[降调][低小]|增加|减少)(?![到至为])/;
/** "Connect it to a new filter" must not take the old one. */
const NOT_THERE = /\b(?:a new|another)\b|一个新|另一个/;
const COUNT = /\b(two|three|four|\d+) (?!k?hz)(?=(?:[a-z-]+ )*(?:osc|vco|filter|gain)[a-z]*s\b)|(\d+) ?个/;

/** What can go on from the verb before it: "…and a filter", but not "…and mute the output". */
const GOES_ON = /^(?:(?:the|an?|one|two|three|four|to|into)\b|[\d@一]|[低高带]通|方波|正弦|锯齿)/;
/** A module's name and nothing else, but for "the cable" of 断开 A 和 B 的连线. */
const BARE = /^(?:the )?@ ?(?:之间)?(?:的连[线接])?$/;

const verbIn = (text: string): Wish['verb'] | undefined => VERBS.find(([, words]) => words.test(text))?.[0];

/** "Add an oscillator connected to the output" is two wishes, and so is "…with a pitch of 220 connected to it". */
function partsOf(text: string): string[] {
  const head = text.slice(0, Math.max(text.search(CONNECT), 0));
  const isWish = verbIn(head) === 'add' || (/\d/.test(head) && mentionsIn(head).mentions.length === 0);
  return isWish ? [head, text.slice(head.length)] : [text];
}

function addWish(text: string, at: number): Wish | undefined {
  const { mentions } = mentionsIn(text);
  const type = mentions[0]?.type ?? impliedType(text);
  if (!type || mentions.length > 1) return;
  const [counted = '', word = '', digits] = COUNT.exec(text) ?? [];
  const count = Number(digits ?? word) || ['two', 'three', 'four'].indexOf(word) + 2;
  return { at, verb: 'add', type, count, settings: [settingsIn(text.replace(counted, ''), type)] };
}

/** "…with a cutoff of 800" says more of the new module, and "…at 220 and 330 Hz" asks for one more. */
function extend({ type, settings }: Extract<Wish, { verb: 'add' }>, text: string): boolean {
  const [more, last] = [settingsIn(text, type), settings.at(-1)!];
  if (Object.keys(more).some((name) => name in last)) settings.push({ ...last, ...more });
  else Object.assign(last, more);
  return Object.keys(more).length > 0;
}

/** The modules of a path. One that is left out, as in "then to the output", is where the last wish ended. */
function pathIn(mentions: Mention[], rest: string, last?: Wish): Mention[] {
  const path = /(?:to|into) [^@]*@[^@]*(?:through|via) [^@]*@/.test(rest)
    ? [...mentions.slice(0, -2), ...mentions.slice(-2).reverse()]
    : mentions;
  const startsOnTheWay = /^[^@]*(?:\b(?:to|into|through|via)\b|[到至入]|接上|经过)/.test(rest);
  return startsOnTheWay ? [last?.verb === 'connect' ? last.modules.at(-1)! : {}, ...path] : path;
}

function wishIn(text: string, at: number, last?: Wish): Wish | undefined {
  const { mentions, rest } = mentionsIn(text);
  const takesAway = /remove|disconnect/.test(last?.verb ?? '');
  const verb = verbIn(rest) ?? ((takesAway ? BARE : GOES_ON).test(rest) ? last?.verb : undefined);
  if (verb === 'add') return addWish(text, at);
  if (verb === 'connect') {
    const modules = pathIn(mentions, rest, last);
    return modules.length > 1 && !NOT_THERE.test(rest) ? { at, verb, modules } : undefined;
  }
  const gives = Object.keys(settingsIn(rest, 'gain')).length > 0;
  if (verb === 'disconnect' || verb === 'remove') {
    // "Remove the gain from the filter" does not ask to remove the filter.
    const isClear = mentions.length > 0 && !gives && (verb === 'disconnect' || !/@.*[a-z].*@|从/.test(rest));
    return isClear ? { at, verb, modules: mentions } : undefined;
  }
  if (!gives || RELATIVE.test(rest) || mentions.length > 1 || !(mentions[0] || impliedType(rest))) return;
  return { at, verb: 'set', module: mentions[0]?.type ? mentions[0] : { implied: impliedType(rest) }, text: rest };
}

/** Takes the text into the last wish or into a new one. False if it makes no sense. */
function take(wishes: Wish[], text: string, at: number): boolean {
  const last = wishes.at(-1);
  const { mentions, rest } = mentionsIn(text);
  if (last?.verb === 'add' && mentions.length === 0 && !verbIn(rest)) return extend(last, text);
  if (last?.verb === 'disconnect' && last.modules.length === 1 && BARE.test(rest)) {
    last.modules.push(mentions[0]!);
    return true;
  }
  const wish = wishIn(text, at, last);
  if (wish) wishes.push(wish);
  return wish !== undefined;
}

/** Marks the clauses that it understands. */
export function synthWishes(clauses: Clause[]): Wish[] {
  const wishes: Wish[] = [];
  for (const [index, clause] of clauses.entries()) {
    const { at, text, asks } = clause;
    const { mentions } = mentionsIn(text);
    if (asks || /^(?:describe|list|show)\b|^(?:描述|列出)/.test(text)) {
      clause.understood = mentions.length > 0 || /patch|canvas|modules?|cables?|画布|模块|连线/.test(text);
      if (clause.understood && wishes.at(-1)?.verb !== 'describe') wishes.push({ at, verb: 'describe' });
      continue;
    }
    // "Connect the filter and the output" and 把滤波器和增益删除 come in two halves.
    const half = clauses[index - 1];
    const isHalf =
      half?.at === at - 1 &&
      !half.understood &&
      /^(?:[把将]|connect (?:the )?|连接) ?@$/.test(mentionsIn(half.text).rest);
    if (isHalf && mentions.length === 1) half.understood = clause.understood = take(wishes, `${half.text} ${text}`, at);
    else clause.understood = partsOf(text).every((part) => take(wishes, part, at));
  }
  return wishes;
}
