// From the element's options to what the loop needs.
import type { AgentSettings } from '../agent/run.js';
import { chatModel } from '../models/chat.js';
import { FaultError, type Model, type ModelSettings } from '../models/model.js';
import { loadAgUi, loadResponses } from './chunks.js';
import { toolsOf } from './link.js';
import type { PanelOptions } from './options.js';
import { apiOf } from './preload.js';

const ADAPTERS = new Map<string, () => Promise<(settings: ModelSettings) => Model>>([
  ['chat', async () => chatModel],
  ['responses', async () => (await loadResponses()).responsesModel],
]);

/** Not a model but a whole loop, on a server. */
const AG_UI = 'ag-ui';

const badSetting = (message: string): FaultError => new FaultError({ kind: 'bad_setting', message });

/** A framework may hand over a number as a string, and an unset one as null. */
function numberOf(value: unknown, attribute: string, least = 1): number | undefined {
  if (value === undefined || value === null || value === '') return;
  if (Number(value) >= least) return Number(value);
  throw badSetting(`"${attribute}" must be a number, ${least} or more.`);
}

function modelSettings(panel: PanelOptions): ModelSettings {
  const endpoint = String(panel.endpoint ?? '').trim();
  if (!endpoint) throw new FaultError({ kind: 'no_endpoint', message: 'No endpoint is set, such as endpoint="/v1".' });
  // Without its scheme, an address would be taken for a path on this site.
  if (/^(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?(\/|$)/.test(endpoint) || !URL.canParse(endpoint, panel.baseURI)) {
    throw badSetting('"endpoint" must start with "https://", "http://" or "/".');
  }
  return {
    endpoint: new URL(endpoint, panel.baseURI).href,
    model: panel.model?.trim(),
    temperature: numberOf(panel.temperature, 'temperature', 0),
    maxOutputTokens: numberOf(panel.maxOutputTokens, 'max-output-tokens'),
    extraBody: panel.extraBody,
    headers: panel.headers,
    fetch: panel.fetch ?? undefined,
  };
}

/** A wrong setting throws a `bad_setting` fault when it is read, which only a run does. */
export const settingsOf = (panel: PanelOptions): AgentSettings => ({
  api: apiOf(panel),
  instructions: panel.instructions ?? undefined,
  confirm: panel.confirmWrites,
  tools: toolsOf(panel),
  get maxSteps() {
    return numberOf(panel.maxSteps, 'max-steps');
  },
  get contextTokens() {
    return numberOf(panel.contextTokens, 'context-tokens');
  },
  get maxMessages() {
    return numberOf(panel.maxMessages, 'max-messages');
  },
  loop: apiOf(panel) === AG_UI ? async () => (await loadAgUi()).agUiLoop(() => modelSettings(panel)) : undefined,
  async model() {
    const load = ADAPTERS.get(apiOf(panel));
    if (!load) throw badSetting(`"api" must be one of: ${[...ADAPTERS.keys(), AG_UI].join(', ')}.`);
    const settings = modelSettings(panel);
    return (await load())(settings);
  },
});
