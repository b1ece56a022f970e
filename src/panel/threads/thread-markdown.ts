// A thread as a Markdown file for people: what was said, and each call with how it ended.
import type { CallPart } from '../../session/call-part.js';
import type { ExportedThread } from '../../session/export-thread.js';
import type { Message, Part } from '../../session/state.js';
import { undoProblemText } from '../../ui/call-status.js';
import { download } from '../../ui/download.js';
import { isObject, type Json } from '../../util/json.js';
import { callTitle, explanationOf, targetTitle, wordingOf } from '../cards/call-words.js';
import { lineOf } from '../cards/changes-view.js';
import { fieldNamer } from '../cards/field-names.js';
import { brief, withChoiceLabels } from '../cards/values.js';
import { loadSentences, ownWords } from '../strings/own-words.js';
import { addStrings } from '../strings/language.js';
import { CHAT_STRINGS } from '../strings/strings.chat.js';
import type { Translate } from '../strings/strings.js';

addStrings({ en: CHAT_STRINGS });

const CHANGES_LISTED = 50;
const NAME_LENGTH = 60;

/** Plain text, which a Markdown reader shows as it is written. */
const literal = (text: string): string =>
  text.replace(/[\\`*_[\]<>|~$]|&(?=#?\w+;)|(?<=^ {0,3})[#+=-]|(?<=^ {0,3}\d{1,9})[.)](?= |$)/gm, '\\$&');

const oneLine = (text: string): string => literal(text.replace(/\s+/g, ' ').trim());

/** As in the panel, HTML stays text and no image loads. A fence that was left open is closed, or it would take the rest. */
function replyMarkdown(text: string): string {
  let fence = '';
  const lines = text.split('\n').map((line) => {
    const [, marks = '', rest = ''] = /^\s*(`{3,}|~{3,})([^`]*)$/.exec(line) ?? [];
    const isCode = fence || marks;
    if (!fence) fence = marks;
    else if (marks.startsWith(fence) && !rest.trim()) fence = '';
    if (isCode) return line;
    return line.replace(/\\.|(?<!`)(`+)[^`]+\1(?!`)|<(?!br ?\/?>)(?=[a-z/!?])|!(?=\[)/gi, (found) =>
      found.length > 1 ? found : `\\${found}`,
    );
  });
  return [...lines, fence].join('\n').trim();
}

function callMarkdown(call: CallPart, t: Translate): string {
  const { subject, subjectName, status, receipt, reason, summary, input, changes, undo } = call;
  if (status === 'done' && (subject.op === 'list' || subject.op === 'inspect')) {
    return `- ${oneLine(t(subject.op, { target: targetTitle(subject, t) }))}`;
  }
  const wording = wordingOf(subject, t);
  const changed = changes.slice(0, CHANGES_LISTED).map((change) => {
    const { label, before = '—', after = '—' } = lineOf(change, wording);
    return `${label}: ${before} → ${after}`;
  });
  const given = Object.entries(isObject(input) ? input : {}).map(
    ([name, value]) => `${wording.name(name)} ${brief(withChoiceLabels(name, value, wording), wording)}`,
  );
  const details = [
    subjectName,
    receipt && explanationOf({ receipt, reason }, t),
    ...Object.entries(receipt?.fields ?? {}).map(([name, message]) => `${wording.name(name)}: ${message}`),
    given.length > 0 && `${t('input')}: ${given.join(', ')}`,
    summary,
    ...new Set(changed),
    changes.length > changed.length && t('moreChanges', { count: changes.length - changed.length }),
    undo && undo.receipt.status !== 'done' && `${undoProblemText(undo.receipt.status, t)} ${explanationOf(undo, t)}`,
  ];
  const head = `- **${oneLine(callTitle(subject, t))}** (${oneLine(t(`call.${status}`))})`;
  return [head, ...details.flatMap((line) => (line ? `  - ${oneLine(line)}` : []))].join('\n');
}

const answerText = (answer: Json, t: Translate): string =>
  typeof answer === 'string' ? answer : brief(answer, { t, name: fieldNamer(t) });

function partMarkdown(part: Part, role: Message['role'], t: Translate): string[] {
  const note = (...words: string[]): string => `*${oneLine(words.join(' '))}*`;
  switch (part.type) {
    case 'text':
      if (role === 'user') return [literal(part.text).replace(/^/gm, '> ').replaceAll('\n', '  \n')];
      return [replyMarkdown(part.text), part.flaw ? note(t(`reply.${part.flaw}`)) : ''];
    case 'image':
      return [note(t('image'))];
    case 'file':
      return [note(part.name)];
    case 'question':
      if (part.answer !== undefined) return [oneLine(part.text ?? ''), `> ${oneLine(answerText(part.answer, t))}`];
      return [oneLine(part.text ?? ''), note(t(part.status === 'skipped' ? 'question.skipped' : 'question.cancelled'))];
    case 'rewind':
      return [note(t('rewind.note'))];
    case 'call':
      return [callMarkdown(part, t)];
    case 'end':
      if (part.error) return [note(t('run.failed'), ownWords(part.error.message, t))];
      return part.status === 'done' ? [] : [note(t(part.interrupted ? 'run.interrupted' : `run.${part.status}`))];
    default:
      return [];
  }
}

export function threadMarkdown({ title, updated, messages }: ExportedThread, t: Translate): string {
  const blocks = messages.flatMap(({ role, parts }) => [
    `## ${oneLine(role === 'user' ? t('you') : t('heading'))}`,
    ...parts.flatMap((part) => partMarkdown(part, role, t)),
  ]);
  // Swedish writes local time in the order of ISO 8601.
  const when = new Date(updated).toLocaleString('sv').slice(0, 16);
  return `${[`# ${oneLine(title || t('untitled'))}`, when, ...blocks].filter(Boolean).join('\n\n')}\n`;
}

export async function saveMarkdown(thread: ExportedThread, t: Translate): Promise<void> {
  if (t.isChinese) await loadSentences();
  const name = [...thread.title.replace(/[^\p{L}\p{M}\p{N}_-]+/gu, ' ')].slice(0, NAME_LENGTH).join('').trim();
  const file = new Blob([threadMarkdown(thread, t)], { type: 'text/markdown;charset=utf-8' });
  download(file, `${name || t('untitled')}.md`);
}
