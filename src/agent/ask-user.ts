// The tool with which the model asks the user. It is a plain tool whose approval carries an answer, so every loop can
// offer it, and Stop or a reload ends it as a call that never started.
import { secretsOf } from '../targets/describe.js';
import type { Targets } from '../targets/target.js';
import type { JsonObject } from '../util/json.js';
import { isSecret } from '../util/secrets.js';
import type { AskingTool } from './questions.js';
import type { Thread } from './thread.js';

interface FieldInput {
  name: string;
  label?: string;
  type?: 'text' | 'number' | 'date' | 'boolean';
  options?: string[];
  required?: boolean;
}

interface AskInput {
  question: string;
  options?: string[];
  multiple?: boolean;
  fields?: FieldInput[];
}

const WORDS = { type: 'string', minLength: 1 };
const OPTIONS = { type: 'array', items: WORDS, maxItems: 20 };

const FIELD = {
  type: 'object',
  properties: {
    name: WORDS,
    label: { type: 'string' },
    type: { type: 'string', enum: ['text', 'number', 'date', 'boolean'] },
    options: OPTIONS,
    required: { type: 'boolean' },
  },
  required: ['name'],
};

const INPUT = {
  type: 'object',
  properties: {
    question: WORDS,
    options: { ...OPTIONS, description: 'Answers to choose from. Each must tell itself apart from the others.' },
    multiple: { type: 'boolean', description: 'The user may choose several options.' },
    fields: { type: 'array', items: FIELD, maxItems: 10, description: 'A form, when you need several values.' },
  },
  required: ['question'],
};

const choiceOf = (options: string[] = []): JsonObject | undefined =>
  options.length ? { type: 'string', enum: [...new Set(options)] } : undefined;

function fieldSchema({ name, label, type = 'text', options }: FieldInput): JsonObject {
  const plain: JsonObject =
    type === 'date' ? { type: 'string', format: type } : { type: type === 'text' ? 'string' : type };
  return { ...(choiceOf(options) ?? plain), ...(label && label !== name && { title: label }) };
}

function answerSchema({ options, multiple, fields = [] }: AskInput): JsonObject {
  const one = choiceOf(options);
  const choice = one && multiple ? { type: 'array', items: one, minItems: 1, uniqueItems: true } : one;
  if (!fields.length) return choice ?? WORDS;
  const required = fields.filter((field) => field.required).map(({ name }) => name);
  return {
    type: 'object',
    properties: {
      ...(choice && { choice: { ...choice, title: '' } }),
      ...Object.fromEntries(fields.map((field) => [field.name, fieldSchema(field)])),
    },
    required: [...new Set(choice ? ['choice', ...required] : required)],
  };
}

/** An answer goes to the model, so a form that asks for a secret is refused before the user sees it. */
function refuseSecrets({ fields = [] }: AskInput, targets: Targets): object {
  const listed = targets.list().flatMap(secretsOf);
  const asksForSecret = ({ name, label = '', type, options }: FieldInput): boolean =>
    type !== 'boolean' && !options?.length && (isSecret(name, listed) || isSecret(label, listed));
  if (fields.some(asksForSecret)) throw new Error('A secret must be typed into the page, not into the chat.');
  return {};
}

export const askUserTool = (thread: Thread, targets: Targets): AskingTool => ({
  name: 'ask_user',
  description:
    'Ask the user and wait for the answer. Use it instead of guessing, when several records match or a value is missing. Make no other call in the same reply. The user may also answer in their own words. Never use it to ask for approval or for a password.',
  input: INPUT,
  readOnly: true,
  confirm: ({ question }: AskInput) => question,
  preview: (input: AskInput) => refuseSecrets(input, targets),
  answerSchema,
  run: (_, { id }) => ({ answer: thread.calls.get(id)!.answered!.answer }),
});
