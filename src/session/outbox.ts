import type { UserMessage } from '../agent/agent.js';

/** One message that holds all of these, in order. */
export function joinMessages(messages: readonly UserMessage[]): UserMessage & { images: string[] } {
  const attachments = messages.flatMap(({ attachments }) => attachments ?? []);
  return {
    text: messages.flatMap(({ text }) => text || []).join('\n\n'),
    images: messages.flatMap(({ images }) => images ?? []),
    ...(attachments.length > 0 && { attachments }),
  };
}

/** The messages that have not reached a thread yet: the one being written, and those that wait for it to load. */
export class Outbox {
  draft = joinMessages([]);
  waiting: readonly UserMessage[] = [];
  /** What is typed outside the composer, by the id of the message that is being edited or of the open question. */
  readonly typed = new Map<string, string>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  setDraft(fields: Partial<UserMessage>): void {
    this.replaceDraft([{ ...this.draft, ...fields }]);
  }

  /** Nothing of the old draft stays. */
  replaceDraft(messages: readonly UserMessage[]): void {
    this.draft = joinMessages(messages);
    this.#onChange();
  }

  /** Removes what is typed under that id, and returns it as a message if there is any. */
  takeTyped(id = ''): UserMessage[] {
    const text = this.typed.get(id);
    this.typed.delete(id);
    return text ? [{ text }] : [];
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
    this.waiting = this.waiting.filter((message) => !messages.includes(message));
    this.replaceDraft([...messages, this.draft]);
  }
}
