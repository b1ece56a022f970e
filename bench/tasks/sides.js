// A side has a `name`, a script in `paths` for each task, and `open({ browser, send, model })`, which starts its app.
// The app has `ask(text)` for the user's message, `goTo(path)` and `reloadList()` for their clicks, and `view()` for
// the part of the task's state that is not in the database. `giveUp` is the reply that ends its run, if no text does.
import { agentPanel } from './agent-panel.js';
import { pageAgent } from './page-agent.js';
import { usualWay } from './usual-way.js';

export const SIDES = [agentPanel, usualWay, pageAgent];
