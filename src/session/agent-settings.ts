// From a session's settings to what the loop needs.
import { pageLoop } from '../agent/page-loop.js';
import type { AgentSettings, Loop } from '../agent/run.js';
import { chatModel } from '../models/chat.js';
import { FaultError, type Model, type ModelSettings } from '../models/model.js';
import { loadAgUi, loadOpenRequests, loadResponses } from './chunks.js';
import type { Page } from './page.js';
import { apiOf, toolsOf, type SessionSettings } from './settings.js';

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

export function modelSettings(given: SessionSettings, { document }: Page): ModelSettings {
  // Node has no page to be relative to, so there only the host's own `fetch` can answer a path.
  const base = document?.baseURI ?? (given.fetch && 'http://localhost/');
  const endpoint = String(given.endpoint ?? '').trim();
  if (!endpoint) throw new FaultError({ kind: 'no_endpoint', message: 'No endpoint is set, such as endpoint="/v1".' });
  // Without its scheme, an address would be taken for a path on this site.
  if (/^(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?(\/|$)/.test(endpoint) || !URL.canParse(endpoint, base)) {
    throw badSetting(
      `"endpoint" must start with ${base ? '"https://", "http://" or "/"' : '"https://" or "http://"'}.`,
    );
  }
  return {
    endpoint: new URL(endpoint, base).href,
    model: given.model?.trim(),
    temperature: numberOf(given.temperature, 'temperature', 0),
    maxOutputTokens: numberOf(given.maxOutputTokens, 'max-output-tokens'),
    extraBody: given.extraBody,
    headers: given.headers,
    fetch: given.fetch ?? undefined,
  };
}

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
