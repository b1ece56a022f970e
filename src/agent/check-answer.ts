// Whether an answer fits its question's schema, and what a typed message means as an answer.
import type { Issue } from '../calls/parse-call.js';
import { validate } from '../calls/validate.js';
import { isObject, parseJson, type Json, type JsonObject } from '../util/json.js';

/** What is wrong with `answer`. Rejects if the schema cannot be used. */
export async function issuesOf(schema: JsonObject, answer: Json): Promise<Issue[]> {
  return (await validate({ description: '', input: schema, run() {} }, answer, [])).issues ?? [];
}

const plain = (value: Json): string => `${value}`.normalize('NFKC').trim().toLowerCase();

/** The answer that `text` stands for, if the question asks for one value and the text is such a value. */
export async function answerIn(text: string, schema: JsonObject): Promise<Json | undefined> {
  const properties = isObject(schema.properties) ? schema.properties : undefined;
  const required = Array.isArray(schema.required) && schema.required.length ? schema.required : undefined;
  const names = properties && (required ?? Object.keys(properties)).map(String);
  if (names && names.length !== 1) return;
  const name = names?.[0];
  const { enum: options = [] }: { enum?: Json[] } = Object(name === undefined ? schema : properties![name]);
  const option = options.find((option) => plain(option) === plain(text));
  for (const value of [option, text.trim(), parseJson(plain(text))]) {
    if (value === undefined) continue;
    const answer = name === undefined ? value : { [name]: value };
    if (!(await issuesOf(schema, answer)).length) return answer;
  }
}
