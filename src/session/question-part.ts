// A question that asks for a value, as every chat draws it.
import type { CallRecord } from '../agent/call-records.js';
import type { AnswerEvent, QuestionEvent } from '../agent/events.js';
import { questionOf } from './call-part.js';
import type { InputQuestion, QuestionPart } from './state.js';

const STATUSES = { approved: 'answered', declined: 'skipped', cancelled: 'cancelled' } as const;

/** Whether a call has nothing to show but its form: it is `ask_user`, or a server's question about no call. */
export const isOnlyQuestion = ({ asked, source }: CallRecord): boolean =>
  Boolean(asked?.form && (asked.freeText || (source === 'server' && !Object.keys(asked.input ?? {}).length)));

export const inputQuestionOf = ({ form, ...request }: QuestionEvent): InputQuestion => ({
  ...questionOf(request),
  type: 'input',
  schema: form!,
});

export const questionPartOf = (id: string, request: QuestionEvent, answered?: AnswerEvent): QuestionPart => ({
  type: 'question',
  id,
  text: request.question,
  schema: request.form!,
  freeText: request.freeText,
  call: request.call,
  status: answered ? STATUSES[answered.decision] : 'open',
  answer: answered?.answer,
});
