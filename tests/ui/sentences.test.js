import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { portProblem, registrationProblem } from '../../src/targets/check-port.ts';
import { inChinese } from '../../src/ui/sentences.ts';
import { SENTENCES_ZH } from '../../src/ui/sentences.zh.ts';

const SOURCE = new URL('../../src/', import.meta.url);
/** The elements and the kits have both languages at hand, and the rest speaks only to developers. */
const ELSEWHERE = /^(panel|inspector|ui|kits|hosts|testing|webmcp)\b|^server.(cli|command)/;
const FILES = readdirSync(SOURCE, { recursive: true })
  .filter((name) => name.endsWith('.ts') && !ELSEWHERE.test(name))
  .map((name) => ({ name, text: readFileSync(new URL(name, SOURCE), 'utf8') }));

/** Calls whose text becomes a fault's message or a receipt's reason. */
const MAKERS = /^(fail|badSetting|Refusal|refused|failed|unknown)$/;

function holdsOurWords(node, file) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) return MAKERS.test(node.expression.getText());
  if (!ts.isPropertyAssignment(node) && !ts.isVariableDeclaration(node)) return false;
  // Under calls/, a "message" is for the model.
  const name = node.name.getText();
  return (
    name === 'reason' ||
    (/^(messages?|OTHERWISE|SERVER_FAILED)$/i.test(name) &&
      !file.startsWith('calls') &&
      !ts.isPropertyAssignment(node)) ||
    (name === 'message' && /\bkind\b/.test(node.parent.getText()))
  );
}

function sentencesOf({ name, text }) {
  const found = [];
  (function visit(node, isOurs) {
    const written = ts.isTemplateExpression(node)
      ? [node.head, ...node.templateSpans.map(({ literal }) => literal)].map((part) => part.text).join('{}')
      : ts.isStringLiteralLike(node) && node.text;
    if (isOurs && /[a-z] [a-z].*(\.|\})$/i.test(written)) found.push(written);
    ts.forEachChild(node, (child) => void visit(child, isOurs || holdsOurWords(node, name)));
  })(ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true), false);
  return found;
}

describe('our own sentences on a Chinese page', () => {
  it('has Chinese for each fault, refusal and reason in the source', () => {
    const sentences = FILES.flatMap(sentencesOf);
    expect(sentences.length).toBeGreaterThan(60);
    expect(sentences.filter((sentence) => !(sentence in SENTENCES_ZH))).toEqual([]);
  });

  it('has no sentence that the source has lost', () => {
    const source = FILES.map(({ text }) => text).join('\n');
    const isWritten = (sentence) =>
      sentence.split('{}').every((part) => source.includes(part.replace(/^ |[ .]+$/g, '')));
    expect(Object.keys(SENTENCES_ZH).filter((sentence) => !isWritten(sentence))).toEqual([]);
  });

  it('finds each sentence, and keeps each of its values', () => {
    for (const [english, chinese] of Object.entries(SENTENCES_ZH)) {
      let count = 0;
      const text = english.replaceAll('{}', () => `$&${count++}`);
      expect(inChinese(text)).toBe(chinese.replace(/\{(\d)\}/g, (_, index) => `$&${index}`));
      expect(chinese.match(/\{\d\}/g) ?? []).toHaveLength(count);
    }
  });

  it('translates a sentence inside another', () => {
    const port = { name: 'cart', description: '', inspect() {}, actions: { add: { description: '' } } };
    expect(
      [portProblem(port), portProblem({ ...port, inspect: 1 }), registrationProblem({ version: 2, port })].map(
        inChinese,
      ),
    ).toEqual([
      '端口“cart”的操作“add”缺少 run（function）。',
      '端口“cart”的 inspect 类型是 number，应为 function。',
      '端口“cart”的 version 是 2，而这个面板使用版本 1。',
    ]);
  });

  it("leaves a provider's or a host's words as they are", () => {
    for (const text of ['Rate limit reached for requests.', 'The message is empty. Send another.', 'constructor', '']) {
      expect(inChinese(text)).toBe(text);
    }
  });
});
