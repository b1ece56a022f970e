export type { AuditEntry } from './audit.js';
export { createAgent, type AgentHandler } from './handler.js';
export { postgresLock, type ThreadLock } from './locks.js';
export { defineServerTool, type AgentOptions, type ServerCall, type ServerTool } from './options.js';
