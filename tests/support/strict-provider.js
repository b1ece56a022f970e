const NAME = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

/**
 * Every reason for which some provider would refuse this Chat Completions or Responses body. None means that all of them
 * take it. `model` may be missing, since a proxy can add it.
 */
export function violations(body) {
  const found = 'input' in body ? responsesViolations(body) : chatViolations(body);
  return [...found, ...brokenText(body, 'body')];
}

function* chatViolations({ messages, tools }) {
  if (!Array.isArray(messages) || messages.length === 0) return yield 'messages: none';
  for (const [index, tool] of (tools ?? []).entries()) {
    if (tool.type !== 'function' || !tool.function) yield `tools[${index}]: not a function`;
  }
  yield* toolViolations(tools?.map((tool) => tool.function ?? {}));
  if (!tools && messages.some((message) => message.tool_calls)) yield 'tools: missing, though the history holds calls';

  let open = [];
  let previous;
  for (const [index, message] of messages.entries()) {
    const at = `messages[${index}]`;
    const { role, content } = message;
    if (role !== 'tool') for (const id of open.splice(0)) yield `${at}: call ${id} has no result before it`;
    if (role === 'system') {
      if (index > 0) yield `${at}: a system message that is not first`;
      if (!content) yield `${at}: empty system message`;
    } else if (role === 'user') {
      if (previous === 'user' || previous === 'tool')
        yield `${at}: a user message straight after a ${previous} message`;
      if (!content?.length || (Array.isArray(content) && content.some((part) => part.text === ''))) {
        yield `${at}: empty user content`;
      }
    } else if (role === 'assistant') {
      if (!previous || previous === 'system') yield `${at}: the history does not start with a user message`;
      if (typeof content !== 'string') yield `${at}: assistant content is not a string`;
      if (message.tool_calls?.length === 0) yield `${at}: empty tool_calls`;
      if (!content && !message.tool_calls?.length) yield `${at}: empty assistant message`;
      const calls = (message.tool_calls ?? []).map((call) => ({ id: call.id, ...call.function }));
      for (const call of calls) yield* callViolations(call, at);
      open = calls.map((call) => call.id);
      if (new Set(open).size < open.length) yield `${at}: two calls share an id`;
    } else if (role === 'tool') {
      if (!open.includes(message.tool_call_id)) yield `${at}: result ${message.tool_call_id} has no call`;
      open = open.filter((id) => id !== message.tool_call_id);
      if (typeof content !== 'string' || !content) yield `${at}: empty result`;
    } else yield `${at}: the role "${role}" is not universal`;
    previous = role;
  }
  for (const id of open) yield `messages: call ${id} has no result`;
  if (previous !== 'user' && previous !== 'tool') yield 'messages: the last is neither a user message nor a result';
}

function* responsesViolations({ input, tools, store }) {
  if (!Array.isArray(input) || input.length === 0) return yield 'input: none';
  yield* toolViolations(tools);
  const open = new Set();
  for (const [index, item] of input.entries()) {
    const at = `input[${index}]`;
    if (item.type === 'function_call') {
      yield* callViolations({ ...item, id: item.call_id }, at);
      if (open.has(item.call_id)) yield `${at}: two calls share an id`;
      open.add(item.call_id);
    } else if (item.type === 'function_call_output') {
      if (!open.delete(item.call_id)) yield `${at}: result ${item.call_id} has no call`;
      if (!item.output) yield `${at}: empty result`;
    } else if (item.type === 'reasoning') {
      const next = input.slice(index).find((other) => other.type !== 'reasoning');
      if (next?.type !== 'function_call' && next?.role !== 'assistant') yield `${at}: reasoning that leads to nothing`;
      if (store === false && !item.encrypted_content && !item.content?.length)
        yield `${at}: reasoning that is not stored`;
    } else {
      if (!item.content?.length) yield `${at}: empty message`;
      if (item.role === 'user') for (const id of open) yield `${at}: call ${id} has no result before it`;
      if (item.role === 'user') open.clear();
    }
  }
  for (const id of open) yield `input: call ${id} has no result`;
}

function* callViolations({ id, name, arguments: input }, at) {
  if (typeof id !== 'string' || !id || id.length > 40) yield `${at}: call id "${id}" is missing or too long`;
  if (!NAME.test(name ?? '')) yield `${at}: call name "${name}" is not portable`;
  try {
    if (!isObject(JSON.parse(input))) yield `${at}: arguments are not an object`;
  } catch {
    yield `${at}: arguments are not JSON`;
  }
}

function* toolViolations(tools) {
  if (tools?.length === 0) yield 'tools: empty';
  const names = new Set();
  for (const { name, parameters } of tools ?? []) {
    const at = `tool ${name}`;
    if (!NAME.test(name ?? '')) yield `${at}: the name is not portable`;
    if (names.has(name)) yield `${at}: declared twice`;
    names.add(name);
    if (parameters === undefined) continue;
    if (parameters?.type !== 'object') yield `${at}: the root is not an object`;
    for (const keyword of ['oneOf', 'anyOf', 'allOf', 'enum', 'not']) {
      if (parameters?.[keyword]) yield `${at}: ${keyword} at the root`;
    }
    yield* schemaViolations(parameters, at);
  }
}

function* schemaViolations(schema, at) {
  if (!isObject(schema)) return;
  const types = [schema.type].flat();
  for (const keyword of ['$schema', '$ref', 'const', 'oneOf', 'allOf'])
    if (keyword in schema) yield `${at}: ${keyword}`;
  if (types.includes('array') && !schema.items) yield `${at}: an array without items`;
  if (Array.isArray(schema.items)) yield `${at}: a tuple without prefixItems`;
  if (types.includes('object') && !schema.properties) yield `${at}: an object without properties`;
  if (schema.type && !types.includes('object') && (schema.properties || schema.required)) {
    yield `${at}: properties or required on a ${schema.type}`;
  }
  if (schema.type && schema.anyOf) yield `${at}: type beside anyOf`;
  for (const [name, part] of Object.entries(schema.properties ?? {})) {
    if (!part.type && !part.anyOf) yield `${at}.${name}: no type`;
    yield* schemaViolations(part, `${at}.${name}`);
  }
  for (const keyword of ['items', 'prefixItems', 'additionalProperties', 'anyOf', 'oneOf', 'allOf', 'not']) {
    for (const part of [schema[keyword]].flat()) yield* schemaViolations(part, `${at}.${keyword}`);
  }
}

function* brokenText(value, at) {
  if (typeof value === 'string' && !value.isWellFormed()) yield `${at}: half a surrogate pair`;
  if (typeof value !== 'object' || value === null) return;
  for (const [key, part] of Object.entries(value)) yield* brokenText(part, `${at}.${key}`);
}
