export { scriptedModel } from './scripted-model.js';
export type { ScriptedCall, ScriptedModel, ScriptedReply, ScriptedRequest, ScriptedTurn } from './scripted-model.js';
