// Ids differ from one visit to the next. These are the names in a trace, and what each stands for in the replay.
import type { ThreadEvent } from '../agent/events.js';
import { briefOf, keyOf } from '../targets/describe.js';
import { isObject, type Json } from '../util/json.js';
import type { Target } from '../targets/target.js';

interface RecordedTarget {
  name: string;
  title?: unknown;
  key?: string;
  /** It was called, so its key is known. */
  called?: boolean;
}

export class Aliases {
  /** Recorded text to its present value: ids of targets and of calls, and ids that the host made up. */
  readonly values = new Map<string, string>();
  readonly #called = new Map<string, RecordedTarget>();
  /** The targets that were on the recorded page at this point of the trace. */
  readonly #present = new Map<string, RecordedTarget>();

  constructor(events: readonly ThreadEvent[]) {
    for (const event of events) {
      const target = event.type === 'receipt' && event.receipt.code !== 'target_gone' && event.subject.target;
      if (target && !this.#called.has(target.id)) this.#called.set(target.id, { ...target, called: true });
    }
  }

  /** Follows the targets that come and go in the trace. */
  note(event: ThreadEvent): void {
    if (event.type !== 'digest' && event.type !== 'receipt') return;
    for (const [id, shownTarget] of Object.entries(event.shownTargets ?? {})) {
      if (!shownTarget) this.#forget(id);
      else if (!this.#present.has(id)) {
        const title = event.type === 'digest' ? event.page.targets?.find((shown) => shown.id === id)?.title : undefined;
        this.#present.set(id, this.#called.get(id) ?? { name: shownTarget.name, title });
      }
    }
  }

  /** Pairs recorded targets with live ones: by name and key, then by title, then in the order they were mounted. */
  pair(live: readonly Target[]): void {
    const taken = new Set([...this.#present.keys()].map((id) => this.values.get(id)));
    // A digest lists the newest first. Targets whose key is known choose before the others.
    const waiting = [...this.#present].filter(([id]) => !this.values.has(id)).reverse();
    waiting.sort(([, a], [, b]) => Number(b.key !== undefined) - Number(a.key !== undefined));
    for (const [id, recorded] of waiting) {
      const free = live.filter((target) => !taken.has(target.id));
      const match = bestMatch(recorded, free);
      if (!match) continue;
      this.values.set(id, match.id);
      taken.add(match.id);
    }
  }

  /** The live id for a target that was reached in the trace. One that no digest listed is paired now. */
  targetFor(id: string, live: readonly Target[]): string {
    const recorded = this.#called.get(id);
    if (recorded && !this.values.has(id)) {
      this.#present.set(id, recorded);
      this.pair(live);
      // A reload renews every id, and no digest need tell of it: then the one live target serves both.
      const match = !this.values.has(id) && bestMatch(recorded, live);
      if (match) this.values.set(id, match.id);
    }
    return this.values.get(id) ?? id;
  }

  /** `value` with every recorded id replaced by its present one. */
  translate(value: Json): Json {
    if (typeof value === 'string') return this.values.get(value) ?? value;
    if (Array.isArray(value)) return value.map((item) => this.translate(item));
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.translate(item)]));
  }

  #forget(id: string): void {
    this.#present.delete(id);
    this.values.delete(id);
  }
}

function bestMatch({ name, key, title, called }: RecordedTarget, live: readonly Target[]): Target | undefined {
  const namesakes = live.filter((target) => target.port.name === name && (!called || keyOf(target) === key));
  return namesakes.find((target) => briefOf(target).title === title) ?? namesakes[0];
}
