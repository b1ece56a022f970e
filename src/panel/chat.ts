// Everything that a thread needs once it has a message: the loop, the default adapter and the transcript. One chunk.
import { signal } from '@lit-labs/signals';
import { Agent } from '../agent/agent.js';
import type { CallRecord } from '../agent/call-records.js';
import type { Draft } from '../agent/exchange.js';
import type { Thread } from '../agent/thread.js';
import type { Targets } from '../targets/target.js';
import type { PanelOptions } from './options.js';
import { settingsOf } from './settings.js';
import { TranscriptView } from './transcript/transcript-view.js';
import { Transcript } from './transcript.js';

export { warmUp } from './markdown/warm-up.js';

/** Streamed text is drawn at most this often. Each drawing costs a layout and a paint, and eyes follow no faster. */
const DRAW_INTERVAL = 30;

/** The panel that a thread is shown in. */
export interface ChatHost {
  panel: PanelOptions;
  targets: Targets;
}

/** A thread with its agent and its transcript. */
export class Chat {
  readonly agent: Agent;
  readonly transcript: Transcript;
  readonly view = new TranscriptView(this);
  readonly #version = signal(0);
  #changes = 0;
  #draft?: Draft;

  constructor(thread: Thread, host: () => ChatHost) {
    this.transcript = new Transcript(thread);
    thread.subscribe((event) => {
      if (event.type === 'reply' || event.type === 'retry') this.#draft = undefined;
      this.transcript.add(event);
      this.#changed();
    });
    this.agent = new Agent({
      thread,
      targets: { list: () => host().targets.list(), get: (id) => host().targets.get(id) },
      settings: () => settingsOf(host().panel),
      watcher: {
        onChange: () => this.#changed(),
        onDraft: (draft) => this.#stream(draft),
        onProgress: (call, text) => {
          this.transcript.setProgress(call, text);
          this.#changed();
        },
      },
    });
  }

  /** Whether anything may still be added to the thread. */
  get working(): boolean {
    const mayEndLate = ({ end, lateEnd }: CallRecord): boolean =>
      !lateEnd && /^(pending|timeout|stopped)$/.test(end?.receipt.code ?? end?.receipt.status ?? '');
    return this.agent.busy || [...this.agent.thread.calls.values()].some(mayEndLate);
  }

  /** Makes the element that is rendering follow this chat. */
  track(): this {
    this.#version.get();
    return this;
  }

  #changed(): void {
    this.#version.set(++this.#changes);
  }

  #stream(draft: Draft): void {
    const scheduled = this.#draft;
    this.#draft = draft;
    if (scheduled) return;
    const draw = (): void => {
      if (!this.#draft) return;
      this.transcript.stream(this.#draft);
      this.#draft = undefined;
      this.#changed();
    };
    // The first words wait only for a frame.
    if (this.transcript.activity) requestAnimationFrame(draw);
    else setTimeout(() => requestAnimationFrame(draw), DRAW_INTERVAL);
  }
}
