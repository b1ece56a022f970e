import type { PanelLink } from '../agent/panel-link.js';
import { usableTools } from '../targets/check-port.js';
import { registryOf } from '../targets/registry.js';
import { reportOnce } from '../util/report.js';
import type { Tool } from '../port/types.js';
import type { Targets } from '../targets/target.js';
import type { PanelOptions } from './options.js';
import type { Session } from './session.js';

export function toolsOf({ tools }: PanelOptions): Tool[] {
  if (tools && !Array.isArray(tools)) reportOnce('"tools" must be an array of actions, each with a "name".');
  return Array.isArray(tools) ? usableTools(tools, reportOnce) : [];
}

export const linkTo = (panel: PanelOptions, session: Session, targets: Targets): PanelLink => ({
  targets,
  get thread() {
    return session.current.get().thread;
  },
  get departures() {
    return registryOf(panel.ownerDocument).departures;
  },
  get tools() {
    return toolsOf(panel);
  },
  call: async (call) => (await session.wake())?.agent.call(call),
});
