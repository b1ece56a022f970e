// What a chat draws. A state is frozen JSON, and whatever has not changed keeps its identity in the next state.
import type { UserMessage } from '../agent/agent.js';
import type { EventOf, RunEndEvent } from '../agent/events.js';
import type { RewindQuestion } from '../agent/questions.js';
import type { StorageProblem } from '../storage/problem.js';
import type { Json, JsonObject } from '../util/json.js';
import type { CallPart, Question } from './call-part.js';

export interface TextPart {
  type: 'text';
  id: string;
  /** Markdown in a reply, and plain text in a user's message. */
  text: string;
  reasoning?: string;
  /** More of it is on the way. */
  streaming?: boolean;
  /** Why the text is not the whole answer. */
  flaw?: 'length' | 'filtered' | 'empty' | 'broken';
}

export interface ImagePart {
  type: 'image';
  id: string;
  /** A data URL. */
  url: string;
}

/** A table or a text file that the user attached. */
export interface FilePart {
  type: 'file';
  id: string;
  name: string;
  /** How many rows a table has. */
  rows?: number;
}

/** From here on, the model no longer sees older messages in full. */
export interface TrimPart {
  type: 'trim';
  id: string;
  /** Where the cause is not a full window: the provider refused a part, or the server cut the request to `tokens`. */
  cause?: 'left_out' | 'context_cut';
  tokens?: number;
}

/** How a run ended. */
export interface EndPart extends Omit<RunEndEvent, 'type'> {
  type: 'end';
  id: string;
  /** The ids of the run's calls that can still be undone, one for each step. A batch is one step. */
  undoable: readonly string[];
}

/** A question that asks for a value: the model's `ask_user`, or an AG-UI server's interrupt with a schema. */
export interface InputQuestion extends Omit<Question, 'type'> {
  type: 'input';
  /** The JSON Schema of the answer. */
  schema: JsonObject;
  /** Any message that the user sends is taken as the answer. */
  freeText?: boolean;
}

export interface QuestionPart extends Pick<InputQuestion, 'schema' | 'freeText'> {
  type: 'question';
  id: string;
  text?: string;
  /** For `answer`. */
  call: string;
  status: 'open' | 'answered' | 'skipped' | 'cancelled';
  answer?: Json;
}

/** The calls that follow in this message were made in turns that the user dropped, and could not be undone then. */
export interface RewindPart {
  type: 'rewind';
  id: string;
}

export type Part = TextPart | ImagePart | FilePart | CallPart | QuestionPart | RewindPart | TrimPart | EndPart;

/** What the user sent, or everything that the agent said and did in answer. */
export interface Message {
  id: string;
  role: 'user' | 'assistant';
  parts: readonly Part[];
  /** The user's rating of a reply. */
  rating?: 'up' | 'down';
}

/** What the model is doing while there is nothing of it to show. */
export type Activity = { type: 'thinking' } | { type: 'summarising' } | EventOf<'retry'>;

/** A problem with storage, or with loading the session's own code. `not_deleted`: the server loop still has the thread. */
export type Notice = StorageProblem | 'chunk_failed' | 'not_deleted';

export interface SessionState {
  /** The id of the open thread. */
  thread: string;
  /** Whether that thread is being stored. */
  stored: boolean;
  /** Whether `listThreads` may have other threads to offer. */
  hasThreads: boolean;
  /** The thread has messages, and the code that reads them has not arrived yet. */
  loading: boolean;
  messages: readonly Message[];
  /** A run, an undo or a direct call is in progress, or a message is about to start one. */
  busy: boolean;
  activity?: Activity;
  /** The question that waits for `answer`. */
  question?: Question | InputQuestion | RewindQuestion;
  /** Messages that the model suggests sending next. */
  followUps: readonly string[];
  /** Messages that wait for their turn. */
  queue: readonly UserMessage[];
  /** The message that the user is writing. Messages that were queued but never sent come back here. */
  draft: UserMessage & { images: string[] };
  notice?: Notice;
  /** The state that this thread shares with an AG-UI server. */
  sharedState: Json;
}
