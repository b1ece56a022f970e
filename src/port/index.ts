export { definePort, defineTool, registerPort } from './register-port.js';
export type { Reducer, Reducers } from './reducers.js';
export type {
  Action,
  ActionError,
  Call,
  Effect,
  JsonSchema,
  Port,
  PortRegistration,
  Preview,
  StandardSchema,
  Tool,
} from './types.js';
