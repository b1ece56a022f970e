// From a session's settings to what the loop needs.
import { pageLoop } from '../agent/page-loop.js';
import type { AgentSettings, Loop } from '../agent/run.js';
import { chatModel } from '../models/chat.js';
import type { Model, ModelSettings } from '../models/model.js';
import { loadAgUi, loadOpenRequests, loadResponses } from './chunks.js';
import { badSetting, modelSettings, numberOf } from './model-settings.js';
import type { Page } from './page.js';
import { apiOf, toolsOf, type SessionSettings } from './settings.js';

const ADAPTERS = new Map<string, () => Promise<(settings: ModelSettings) => Model>>([
  ['chat', async () => chatModel],
  ['responses', async () => (await loadResponses()).responsesModel],
]);

/** Not a model but a whole loop, on a server. */
const AG_UI = 'ag-ui';

/** It is loaded before a run with `debug`, since a watch must begin in the same tick as its action. */
let debugging: Awaited<ReturnType<typeof loadOpenRequests>> | undefined;

async function loopOf(current: () => SessionSettings, page: Page): Promise<Loop> {
  if (current().debug) debugging ??= await loadOpenRequests().catch(() => undefined);
  if (apiOf(current()) === AG_UI) return (await loadAgUi()).agUiLoop(() => modelSettings(current(), page));
  return pageLoop(async () => {
    const load = ADAPTERS.get(apiOf(current()));
    if (!load) throw badSetting(`"api" must be one of: ${[...ADAPTERS.keys(), AG_UI].join(', ')}.`);
    const settings = modelSettings(current(), page);
    return (await load())(settings);
  });
}

/** A wrong setting throws a `bad_setting` fault when it is read, which only a run does. */
export function agentSettingsOf(current: () => SessionSettings, page: Page): AgentSettings {
  const given = current();
  return {
    api: apiOf(given),
    instructions: given.instructions ?? undefined,
    confirm: given.confirmWrites,
    get confirmOver() {
      return numberOf(given.confirmOver, 'confirm-over', 0);
    },
    tools: toolsOf(given),
    actionTools: given.actionTools,
    get maxSteps() {
      return numberOf(given.maxSteps, 'max-steps');
    },
    get contextTokens() {
      return numberOf(given.contextTokens, 'context-tokens');
    },
    get maxMessages() {
      return numberOf(given.maxMessages, 'max-messages');
    },
    watchRequests: () => (given.debug ? debugging?.watchRequests([given.endpoint, given.threadsEndpoint]) : undefined),
    loop: () => loopOf(current, page),
  };
}
