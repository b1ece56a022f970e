// What an agent loads before a thread's first call.
export { runCalls } from '../calls/run-calls.js';
export { UndoOffers } from '../calls/undo.js';
export { isUnsettled, passesWriteLimit } from './call-records.js';
export { mayRepeatRemaining } from './remaining-calls.js';
