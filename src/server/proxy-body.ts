// What a caller of the proxy may ask of the provider.
import type { WireObject } from '../models/wire-object.js';
import { isObject } from '../util/json.js';
import { requireInlineImage } from './images.js';
import { Refusal } from './refusal.js';

export type ProxyPath = 'chat/completions' | 'responses';

export interface ModelChoice {
  model?: string;
  models?: readonly string[];
}

/** Fields with which gateways let a request choose another address, key or body. */
const ROUTING_FIELDS = /^(api_base|base_url|api_key|user_config|extra_(headers|body|query))$/;
/** Fields that name other models. */
const MODEL_FIELDS = /^(models|fallbacks|\w+_fallbacks)$/;
/** Fields that are paid for apart from the reply's tokens, or that outlast the request. */
const COSTLY_FIELDS =
  /^(service_tier|web_search_options|search_parameters|enable_search|plugins|modalities|audio|prediction|background)$/;
/** Fields that read what is stored under the key's account. */
const STORED_FIELDS = /^(previous_response_id|conversation|prompt|data_sources)$/;
/** Fields that multiply the reply. */
const COUNT_FIELDS = /^(n|n_cmpl|best_of|candidate_count|num_generations)$/;
/** Fields that are checked below by their exact names. */
const CHECKED_FIELDS = /^(model|messages|input|tools|content|output|type|(max|num|n)_\w+)$/;

const TEXT_TYPES = /^((input_|output_|reasoning_|summary_)?text|refusal|thinking)$/;
/** Some servers go by a part's fields and ignore its type. */
const MEDIA_FIELDS = /url|file|image|audio|video|embeds|source/;
const IMAGE_FIELDS = /^(type|image_url|detail|cache_control)$/;
const ITEM_TYPES = /^(message|function_call|function_call_output|reasoning)$/;

/** Servers written in Go read `Model` as `model`, and a long "ſ" as an "s". */
const folded = (field: string): string => field.toUpperCase().toLowerCase();

function forbid(what: string): never {
  throw new Refusal(400, 'forbidden_field', `${what.slice(0, 100)} is for the server to choose. Leave it out.`);
}

function requireExactNames(object: WireObject): void {
  const odd = Object.keys(object).find((field) => field !== folded(field) && CHECKED_FIELDS.test(folded(field)));
  if (odd) forbid(`"${odd}"`);
}

/** Throws for an image that is not inline. */
function isTextOrImage(part: WireObject): boolean {
  const fields = Object.keys(part);
  requireExactNames(part);
  if (TEXT_TYPES.test(String(part.type))) return !fields.some((field) => MEDIA_FIELDS.test(folded(field)));
  if (part.type !== 'image_url' && part.type !== 'input_image') return false;
  const { url, ...others } = isObject(part.image_url) ? part.image_url : { url: part.image_url };
  requireInlineImage(url);
  return Object.keys(others).every((field) => field === 'detail') && fields.every((field) => IMAGE_FIELDS.test(field));
}

function checkPart(part: unknown): void {
  if (typeof part === 'string' || (isObject(part) && isTextOrImage(part))) return;
  throw new Refusal(400, 'forbidden_content', 'A message may hold only text and images.');
}

function checkMessage(message: unknown): void {
  if (!isObject(message)) throw new Refusal(400, 'invalid_message', 'Each message must be an object.');
  requireExactNames(message);
  // With no type and no role, an item refers to one that is stored.
  if (!ITEM_TYPES.test(String(message.type ?? (message.role && 'message')))) {
    throw new Refusal(400, 'forbidden_content', 'A history may hold only messages, calls, results and reasoning.');
  }
  for (const content of [message.content, message.output]) if (content) [content].flat().forEach(checkPart);
}

function checkFields(body: WireObject, choosesModel: boolean): void {
  requireExactNames(body);
  for (const [field, value] of Object.entries(body)) {
    const name = folded(field);
    const isForbidden =
      ROUTING_FIELDS.test(name) ||
      (choosesModel && MODEL_FIELDS.test(name)) ||
      (value && (COSTLY_FIELDS.test(name) || STORED_FIELDS.test(name))) ||
      (COUNT_FIELDS.test(name) && (value ?? 1) !== 1);
    if (isForbidden) forbid(`"${field}"`);
  }
  for (const tool of [body.tools ?? []].flat()) {
    if (!isObject(tool) || tool.type !== 'function') forbid('A tool that the provider runs');
    requireExactNames(tool);
  }
}

/** Returns the body with the server's model in it, or throws a `Refusal`. */
export function checkedBody(body: WireObject, path: ProxyPath, { model, models }: ModelChoice): WireObject {
  const history = path === 'responses' ? body.input : body.messages;
  if (!Array.isArray(history) && !(path === 'responses' && history && typeof history === 'string')) {
    throw new Refusal(
      400,
      'missing_field',
      `The body has no ${path === 'responses' ? '"input"' : '"messages" array'}.`,
    );
  }
  checkFields(body, Boolean(model || models));
  for (const messages of [body.messages, body.input]) if (Array.isArray(messages)) messages.forEach(checkMessage);

  const chosen = model || body.model || models?.[0];
  if (!model && models && !models.includes(chosen as string)) {
    throw new Refusal(
      400,
      'model_not_found',
      `This server does not offer that model. Use one of: ${models.join(', ')}.`,
    );
  }
  return { ...body, model: chosen };
}
