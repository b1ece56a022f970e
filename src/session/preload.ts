// Fetches what a message will need while it is being written, all at once, so that no request waits for another.
import type { Action } from '../port/types.js';
import { isStandard } from '../targets/schema.js';
import type { Targets } from '../targets/target.js';
import { loadAgUi, loadAskUser, loadResponses, loadValidator } from './chunks.js';
import type { OpenThread } from './open-thread.js';
import { apiOf, toolsOf, type SessionSettings } from './settings.js';

const hasPlainSchema = ({ input, jsonSchema }: Action): unknown => (input ? !isStandard(input) : jsonSchema);

/** Loads the optional chunks that these settings and this page call for. */
export async function preloadExtras(settings: SessionSettings, targets: Targets, open: OpenThread): Promise<unknown> {
  const onPage = targets.list();
  const actions = [...toolsOf(settings), ...onPage.flatMap(({ port }) => Object.values(port.actions))];
  const api = apiOf(settings);
  return Promise.all([
    (onPage.length || actions.length || settings.askUser || api === 'ag-ui') && open.loadCalls(),
    api === 'responses' && loadResponses(),
    api === 'ag-ui' && loadAgUi(),
    settings.askUser && loadAskUser(),
    (settings.askUser || actions.some(hasPlainSchema)) && loadValidator(),
  ]);
}
