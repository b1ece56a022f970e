// Whether an answer fits its question's schema, and what a typed message means as an answer.
import { validate, type Validated } from '../calls/validate.js';
import { isObject, parseJson, type Json, type JsonObject } from '../util/json.js';

/** What is wrong with `answer`, or else its value, in which "2" has become the number that the schema wants. Rejects if the schema cannot be used. */
export const checkAnswer = (schema: JsonObject, answer: Json): Promise<Validated> =>
  validate({ description: '', input: schema, run() {} }, answer, []);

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
    const checked = await checkAnswer(schema, name === undefined ? value : { [name]: value });
    if (!checked.issues) return checked.value as Json;
  }
}
