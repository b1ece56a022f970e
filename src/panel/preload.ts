// Fetches what a message will need while it is being written, all at once, so that no request waits for another.
import type { Action } from '../port/types.js';
import { isStandard } from '../targets/schema.js';
import type { ChatHost } from './chat.js';
import { loadAgUi, loadResponses, loadValidator } from './chunks.js';
import { toolsOf } from './link.js';
import type { PanelOptions } from './options.js';

export const apiOf = (panel: PanelOptions): string => panel.api?.trim().toLowerCase() || 'chat';

const hasPlainSchema = ({ input, jsonSchema }: Action): unknown => (input ? !isStandard(input) : jsonSchema);

/** The chunks beside the chat's own that this panel and its page call for. */
export async function preloadExtras({ panel, targets }: ChatHost): Promise<unknown> {
  const actions = [...toolsOf(panel), ...targets.list().flatMap(({ port }) => Object.values(port.actions))];
  const api = apiOf(panel);
  return Promise.all([
    api === 'responses' && loadResponses(),
    api === 'ag-ui' && loadAgUi(),
    actions.some(hasPlainSchema) && loadValidator(),
  ]);
}
