// The one question that waits for the user: an approval, a form, or whether to rewind.
import type { ApprovalEvent, Decision } from '../calls/call-events.js';
import type { Issue } from '../calls/parse-call.js';
import type { Tool } from '../port/types.js';
import { messageOf, type Json, type JsonObject } from '../util/json.js';
import type { QuestionEvent } from './events.js';
import { loggedAnswer } from './secret-answers.js';
import type { Thread } from './thread.js';

/** A tool whose approval asks for a value. The user may give any text in its place. */
export interface AskingTool extends Tool {
  answerSchema(input: never): JsonObject;
}

/** Whether to go on with an Edit or a Regenerate. It is not in the log, since nothing has happened yet. */
export interface RewindQuestion {
  type: 'rewind';
  id: string;
  /** The ids of the calls that will be undone, newest first. */
  undo: readonly string[];
  /** The ids of the calls that cannot be undone. */
  remaining: readonly string[];
}

interface Open {
  id: string;
  request?: QuestionEvent;
  rewind?: RewindQuestion;
  settle(decision: Decision, by: ApprovalEvent['by'], answer?: Json): void;
}

/** A timer with a longer delay fires at once. */
const LONGEST_TIMER = 2 ** 31;

const loadChecks = () => import('./check-answer.js');

/** The approval of an asking tool, as the question that it stands for. Any other request stays as it is. */
export function withForm(request: QuestionEvent, tools: readonly Tool[]): QuestionEvent {
  const { op, name } = request.subject;
  const tool = tools.find((tool) => op === 'tool' && tool.name === name) as Partial<AskingTool> | undefined;
  const form = tool?.answerSchema?.(request.input as never);
  return form ? { ...request, form, freeText: true } : request;
}

export class Questions {
  readonly #thread: Thread;
  readonly #onChange: () => void;
  #open?: Open;

  /** `onChange` is called when `rewind` has changed. */
  constructor(thread: Thread, onChange: () => void) {
    this.#thread = thread;
    this.#onChange = onChange;
  }

  get rewind(): RewindQuestion | undefined {
    return this.#open?.rewind;
  }

  /** Whether the open question asks for a value. */
  get wantsInput(): boolean {
    return Boolean(this.#open?.request?.form);
  }

  /** Records the request and the decision on it. Resolves to `cancelled` when `signal` aborts. */
  ask(request: QuestionEvent, signal: AbortSignal): Promise<Decision> {
    const { call } = request;
    return this.#wait({ id: call, request }, signal, {
      onOpen: () => this.#thread.append(request),
      onSettle: (decision, by, answer) =>
        this.#thread.append({
          type: 'approval',
          call,
          decision,
          by,
          ...(answer !== undefined && { answer: loggedAnswer(answer) }),
        }),
    });
  }

  askToRewind(rewind: RewindQuestion, signal: AbortSignal): Promise<Decision> {
    return this.#wait({ id: rewind.id, rewind }, signal, { onOpen: this.#onChange, onSettle: this.#onChange });
  }

  /** `true` approves, and a form takes a value that fits its schema. Resolves to what is wrong with a value that does not. */
  async answer(id: string, answer: unknown): Promise<Issue[]> {
    const open = this.#open;
    if (open?.id !== id) return [];
    if (!this.wantsInput || answer === false || answer === undefined) {
      open.settle(answer === true ? 'approved' : 'declined', 'user');
      return [];
    }
    try {
      const value: Json = JSON.parse(JSON.stringify(answer));
      const checked = await (await loadChecks()).checkAnswer(open.request!.form!, value);
      if (!checked.issues) open.settle('approved', 'user', checked.value as Json);
      return checked.issues ?? [];
    } catch (error) {
      return [{ path: '$', message: messageOf(error) }];
    }
  }

  /** Takes a typed message as the value that the open question asks for. Resolves to false if it cannot be that. */
  async answerWithText(text: string): Promise<boolean> {
    const open = this.#open!;
    const { freeText, form } = open.request!;
    const read = async (): Promise<Json | undefined> => (await loadChecks()).answerIn(text, form!);
    // If the text cannot be checked, it is sent as a message, and so is not lost.
    const answer = freeText ? text : await read().catch(() => undefined);
    if (answer === undefined || this.#open !== open) return false;
    open.settle('approved', 'user', answer);
    return true;
  }

  /** Declines the open question because the user has sent a message. False if there was none. */
  declineByMessage(): boolean {
    const open = this.#open;
    open?.settle('declined', 'message');
    return Boolean(open);
  }

  #wait(
    question: Omit<Open, 'settle'>,
    signal: AbortSignal,
    { onOpen, onSettle }: { onOpen(): void; onSettle: Open['settle'] },
  ): Promise<Decision> {
    if (signal.aborted) return Promise.resolve('cancelled');
    const left = (question.request?.expiresAt ?? Infinity) - Date.now();
    return new Promise((resolve) => {
      const timer = left < LONGEST_TIMER ? setTimeout(() => settle('cancelled', 'expiry'), left) : undefined;
      const cancel = (): void => settle('cancelled', 'stop');
      const settle: Open['settle'] = (decision, by, answer) => {
        if (this.#open?.settle !== settle) return;
        this.#open = undefined;
        clearTimeout(timer);
        signal.removeEventListener('abort', cancel);
        onSettle(decision, by, answer);
        resolve(decision);
      };
      signal.addEventListener('abort', cancel);
      this.#open = { ...question, settle };
      onOpen();
    });
  }
}
