// What the optional features of a chat add to the loop's settings.
import type { Hint } from '../agent/hints.js';
import type { AgentSettings } from '../agent/run.js';
import type { Thread } from '../agent/thread.js';
import { loadAskUser } from './chunks.js';
import type { Page } from './page.js';
import type { SessionSettings } from './settings.js';

let askUser: Awaited<ReturnType<typeof loadAskUser>> | undefined;

function hintsOf({ appLinks, followUps }: SessionSettings, { targets }: Page): Hint[] {
  // A router port is what shows the model the paths of the app's pages.
  const links = appLinks ?? targets.list().some(({ port }) => port.name === 'router');
  return [links && 'links', followUps && 'followUps'].filter(Boolean) as Hint[];
}

/** Changes `settings` and returns it. A copy would read the settings that throw when they are wrong. */
export function addChatFeatures(
  settings: AgentSettings,
  { given, page, thread }: { given: SessionSettings; page: Page; thread: Thread },
): AgentSettings {
  const { loop, tools = [] } = settings;
  Object.defineProperty(settings, 'hints', { get: () => hintsOf(given, page) });
  if (!given.askUser) return settings;
  const tool = askUser?.askUserTool(thread, page.targets);
  if (tool && tools.every(({ name }) => name !== tool.name)) settings.tools = [...tools, tool];
  settings.loop = async () => {
    askUser ??= await loadAskUser();
    return loop();
  };
  return settings;
}
