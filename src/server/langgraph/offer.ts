// What the model is offered in one request: the server's part, and what the client adds to it.
import type { Tool } from '../../port/types.js';
import { usableTools } from '../../targets/check-port.js';
import type { AgentOptions, Owner } from './options.js';
import type { Input } from './run-input.js';
import { offerServerTool } from './server-tool.js';

interface Sources {
  options: AgentOptions;
  owner: Owner;
  input: Input;
}

export async function instructionsOf({ options, owner, input: { panel, context } }: Sources): Promise<string> {
  const page = panel
    ? (panel.instructions ?? '')
    : context.map(({ description, value }) => `${description}:\n${value}`).join('\n\n');
  const { instructions = page } = options;
  return typeof instructions === 'function' ? instructions({ ...owner, page }) : instructions;
}

/** The server's tools, then the client's, which are only ever handed over. A name is declared once. */
export function offeredTools({ options, owner, input }: Sources): Tool[] {
  const own = (options.tools ?? []).map((tool) => offerServerTool(tool, owner));
  const clients = input.tools.map(({ name, description, parameters }): Tool => ({
    name,
    description,
    input: parameters ?? undefined,
    readOnly: input.panel?.readOnly.includes(name),
    run() {},
  }));
  return usableTools([...own, ...clients], () => {});
}
