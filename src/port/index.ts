export { definePort, defineTool, registerPort } from './register-port.js';
export type { Reducer, Reducers } from './reducers.js';
export type { Action, Call, JsonSchema, Port, PortRegistration, StandardSchema, Tool } from './types.js';
