// The root of the code that loads with a thread's first call: what runs calls, and what makes their parts.
export * from '../agent/call-code.js';
export { callPartOf, questionOf } from './call-part.js';
export { handOver } from './hand-over.js';
export { inputQuestionOf, isOnlyQuestion, questionPartOf } from './question-part.js';
