export { createSession, type Session } from './session.js';
export type { BulkRows, CallPart, CallStatus, Question } from './call-part.js';
export type { ExportedThread } from './export-thread.js';
export type { ThreadMatch } from './search-threads.js';
export { problemRowsCsv } from './problem-rows.js';
export type { Attachment } from '../files/attachment.js';
export type { SessionSettings } from './settings.js';
export type {
  Activity,
  EndPart,
  FilePart,
  InputQuestion,
  Message,
  Notice,
  Part,
  QuestionPart,
  SessionState,
  TextPart,
} from './state.js';
export type { UserMessage } from '../agent/agent.js';
export type { RewindQuestion } from '../agent/questions.js';
export type { ThreadEvent } from '../agent/events.js';
export type { RunResult } from '../agent/run.js';
export { httpThreadStore } from '../storage/http-store.js';
export type { StoredThread, ThreadHead, ThreadStore, ThreadSummary, ThreadWrite } from '../storage/thread-store.js';
