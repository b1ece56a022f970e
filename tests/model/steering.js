// llama.cpp can hold a model to a grammar. That takes the model's skill out of a test, and leaves the server real: it
// still reads the whole request, applies the template, generates each token, parses calls and streams.

/** `<jupyter_code>`, with which a call starts in the test model's template. */
const CALL_TOKEN = 13;
const END_TOKEN = 2;

/** A turn in which the model can only write `text`. */
export const saying = (text) => (body) => ({
  ...body,
  tool_choice: 'none',
  grammar: `root ::= ${JSON.stringify(text)}`,
});

/** A turn in which the model can only make one call, to the tool of this name. */
export const calling = (name) => (body) => ({
  ...body,
  tools: body.tools.filter((tool) => (tool.function ?? tool).name === name),
  tool_choice: 'required',
  // The reply ends as soon as the grammar lets it, which is after one call.
  logit_bias: { [END_TOKEN]: 100, [CALL_TOKEN]: 50 },
});

/** A `fetch` that passes each request's body through the next turn. `bodies` are as the product wrote them. */
export function steered(turns) {
  const bodies = [];
  function send(url, init) {
    const turn = turns[bodies.length];
    bodies.push(JSON.parse(init.body));
    return fetch(url, { ...init, body: JSON.stringify(turn(bodies.at(-1))) });
  }
  return { bodies, fetch: send };
}
