export { scriptedModel } from './scripted-model.js';
export type { ScriptedCall, ScriptedModel, ScriptedReply, ScriptedRequest, ScriptedTurn } from './scripted-model.js';
export { callPort, callTool } from './call-port.js';
export type { CallOptions, CallResult } from './call-port.js';
export { replay } from './replay.js';
export type { Difference, ReplayOptions, ReplayResult } from './replay.js';
export { threadStoreChecks, type ThreadStoreCheck } from './thread-store-checks.js';
