import type { UserMessage } from '../agent/agent.js';

/** The messages that have not reached a thread yet: the one being written, and those that wait for it to load. */
export class Outbox {
  draft: Required<UserMessage> = { text: '', images: [] };
  waiting: readonly UserMessage[] = [];
  readonly #onChange: (draft?: Partial<UserMessage>) => void;

  /** `onChange` gets the fields of the draft that were set, if any. */
  constructor(onChange: (draft?: Partial<UserMessage>) => void) {
    this.#onChange = onChange;
  }

  setDraft(fields: Partial<UserMessage>): void {
    const { text = this.draft.text, images } = fields;
    this.draft = { text, images: images ? [...images] : this.draft.images };
    this.#onChange(fields);
  }

  add(message: UserMessage): void {
    this.waiting = [...this.waiting, message];
    this.#onChange();
  }

  /** False if the message no longer waits, because it has gone back to the draft. */
  remove(message: UserMessage): boolean {
    const isWaiting = this.waiting.includes(message);
    this.waiting = this.waiting.filter((other) => other !== message);
    this.#onChange();
    return isWaiting;
  }

  /** Puts messages that were never sent in front of the draft. */
  giveBack(messages: readonly UserMessage[]): void {
    if (!messages.length) return;
    const all = [...messages, this.draft];
    this.waiting = this.waiting.filter((message) => !messages.includes(message));
    this.setDraft({
      text: all.flatMap(({ text }) => text || []).join('\n\n'),
      images: all.flatMap(({ images }) => images ?? []),
    });
  }
}
