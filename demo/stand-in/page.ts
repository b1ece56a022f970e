import type { Message } from './request.js';

/** JSON whose shape is the host's. Each skill knows the shapes of its own port and tools. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Data = any;

export interface Receipt {
  status: string;
  code?: string;
  message?: string;
  result?: Data;
}

/** A tool message. */
export interface Outcome {
  receipt?: Receipt;
  issues?: { path?: string; message?: string }[];
  /** What became of a call that was staged, once that is known. */
  fate?: Update;
}

export interface Target {
  id: string;
  name: string;
  state?: Data;
}

export interface Update {
  event: 'ended' | 'undone';
  call: string;
  action: string;
  receipt: Receipt;
}

interface Digest {
  targets?: Target[];
  gone?: string[];
  updates?: Update[];
}

export function parseJson(text: string | undefined): Data {
  try {
    return JSON.parse(text ?? '') ?? {};
  } catch {
    return {};
  }
}

/** Parts a user message into what the user wrote and the data that the panel added. */
export function splitMessage(content: string): { words: string; data: Data; files: Data[] } {
  const [, json, words = content] = /^<page_data>([^<]*)<\/page_data>(.*)/s.exec(content) ?? [];
  const files = [...words.matchAll(/<attachment>([^<]*)<\/attachment>/g)].map(([, file]) => parseJson(file));
  return { words: words.split('<attachment>')[0]!.trim(), data: parseJson(json), files };
}

/** Brings a large state up to date. A removed item's index is its old one, and any other's is its new one. */
function applyChanges(state: Data, changes: { path: string; before?: Data; after?: Data }[]): void {
  const removals = changes.filter(({ after }) => after === undefined).reverse();
  for (const { path, before, after } of [...removals, ...changes.filter(({ after }) => after !== undefined)]) {
    const keys = path.match(/[^$.[\]]+/g) ?? [];
    const key = keys.pop() ?? '';
    const parent = keys.reduce((value, name) => value?.[name], state) ?? {};
    if (!Array.isArray(parent)) parent[key] = after;
    else parent.splice(Number(key), before === undefined ? 0 : 1, ...(after === undefined ? [] : [after]));
  }
}

/** The page as the messages so far describe it. Digests hold only what changed, so each is laid over the last. */
export class Page {
  /** Late ends and undos, oldest first. */
  updates: Update[] = [];
  /** What was shown of the tables in the last message that had any. */
  tables: Data[] = [];
  readonly #targets = new Map<string, Target>();
  /** The target that each call was addressed to, by the call's id. */
  readonly #addressed = new Map<string | undefined, string>();

  /** The newest target of this port. */
  find(name: string): Target | undefined {
    return [...this.#targets.values()].findLast((target) => target.name === name);
  }

  read({ role, content, tool_calls: calls, tool_call_id: id }: Message): void {
    for (const call of calls) this.#addressed.set(call.id, parseJson(call.function.arguments).target);
    if (role === 'user') {
      const { data, files } = splitMessage(content);
      this.#fold(data);
      if (files.some(({ columns }) => columns)) this.tables = files.filter(({ columns }) => columns);
    }
    if (role !== 'tool') return;
    const { state, changes, targets, page } = parseJson(content);
    const addressed = this.#targets.get(this.#addressed.get(id) ?? '');
    if (addressed && state !== undefined) addressed.state = state;
    if (addressed?.state && Array.isArray(changes)) applyChanges(addressed.state, changes);
    // A refusal for a target that is gone introduces the current ones, and the digest does not name them again.
    this.#fold({ targets });
    this.#fold(page ?? {});
  }

  #fold({ targets = [], gone = [], updates = [] }: Digest): void {
    for (const id of gone) this.#targets.delete(id);
    for (const target of targets) this.#targets.set(target.id, { ...this.#targets.get(target.id), ...target });
    this.updates.push(...updates);
  }
}
