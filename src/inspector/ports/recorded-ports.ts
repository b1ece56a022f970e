// What the Ports tab lists of a trace: each target and tool as the log last has it.
import { applyDelta } from '../../agent/body-delta.js';
import type { DigestEvent, ThreadEvent } from '../../agent/events.js';
import type { ActionView } from '../../targets/describe.js';
import { STORE_TOOL } from '../../targets/check-port.js';
import type { ActionTool } from '../../targets/shown.js';
import { isObject, type Json, type JsonObject } from '../../util/json.js';
import type { PortDetails, PortRow } from './ports.js';

type Fields = Record<string, unknown>;

const objectsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isObject) : []);
const fieldOf = (value: unknown, name: string): unknown => (isObject(value) ? value[name] : undefined);

class RecordedTargets {
  readonly rows = new Map<string, PortRow>();
  /** The actions that were offered as functions of their own. */
  actionTools: readonly ActionTool[] = [];
  /** For schemas that a digest marks as shown earlier. */
  readonly #schemas = new Map<string, object>();

  see(id: string, { name, title, description, key, state, actions }: Fields): void {
    const fresh: PortDetails = { actions: {} };
    const row = this.rows.get(id) ?? { key: id, id, standing: 'seen', name: String(name ?? id), details: () => fresh };
    const details = row.details();
    this.rows.set(id, row);
    if (typeof title === 'string') row.title = title;
    if (typeof key === 'string') row.objectKey = key;
    if (typeof description === 'string') details.description = description;
    if (state !== undefined) details.state = state as Json;
    const offered = this.actionTools.filter(({ port }) => port === row.name);
    const views = offered.map(({ action, description, input }): [string, unknown] => [
      action,
      { ...details.actions[action], description, input },
    ]);
    for (const [action, view] of [...views, ...Object.entries(isObject(actions) ? actions : {})]) {
      if (!isObject(view)) continue;
      if (isObject(view.input)) this.#schemas.set(`${row.name} ${action}`, view);
      const known = this.#schemas.get(`${row.name} ${action}`);
      details.actions = {
        ...details.actions,
        [action]: { ...known, available: view.available as ActionView['available'] },
      };
    }
  }

  addDigest({ page, shownTargets, actionTools }: DigestEvent): void {
    this.actionTools = actionTools ?? this.actionTools;
    // A digest that was cut to keep the log within its limit still names its targets here.
    for (const [id, shown] of Object.entries(shownTargets)) {
      if (shown) this.see(id, { name: shown.name });
      else if (this.rows.has(id)) this.rows.get(id)!.standing = 'gone';
    }
    for (const target of page.targets ?? []) this.see(String(target.id), target);
  }

  /** Our own server gets every target with each request, and no digest. */
  addSnapshot(targets: Fields[]): void {
    for (const target of targets) this.see(String(target.id), target);
    const ids = new Set(targets.map(({ id }) => id));
    for (const [id, row] of this.rows) row.standing = ids.has(id) ? 'seen' : 'gone';
  }
}

/** Chat Completions has a tool's fields under `function`, and the other formats have them at the top. */
function toolRow(tool: Fields): PortRow {
  const { name, description, parameters } = isObject(tool.function) ? tool.function : tool;
  const view = {
    description: String(description ?? ''),
    input: isObject(parameters) ? (parameters as JsonObject) : undefined,
  };
  return {
    key: `tool ${name}`,
    standing: 'tool',
    name: String(name),
    details: () => ({ actions: { [String(name)]: view } }),
  };
}

/** The targets that were last there, then the plain tools, then the targets that had left. */
export function recordedPorts(events: readonly ThreadEvent[]): PortRow[] {
  const targets = new RecordedTargets();
  let body: JsonObject = {};
  let tools: unknown;
  for (const event of events) {
    if (event.type === 'digest') targets.addDigest(event);
    if (event.type === 'request' && event.body) {
      body = applyDelta(body, event.body);
      if (!event.summary) tools = body.tools;
      const snapshot = fieldOf(fieldOf(body.forwardedProps, 'agentPanel'), 'targets');
      if (snapshot) targets.addSnapshot(objectsIn(snapshot));
    }
    const target = event.type === 'receipt' && event.receipt.code !== 'target_gone' && event.subject.target;
    if (target) targets.see(target.id, { ...target, ...event.data });
  }
  const notPlain = [STORE_TOOL, ...targets.actionTools.map(({ name }) => name)];
  const rows = [
    ...targets.rows.values(),
    ...objectsIn(tools)
      .map(toolRow)
      .filter(({ name }) => !notPlain.includes(name)),
  ];
  return rows.sort((a, b) => Number(a.standing === 'gone') - Number(b.standing === 'gone'));
}
