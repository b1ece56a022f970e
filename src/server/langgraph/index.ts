export type { AuditEntry } from './audit.js';
export { createAgent, type AgentHandler } from './handler.js';
export type { ThreadLock } from './locks.js';
export { defineServerTool, type AgentOptions, type ServerCall, type ServerTool } from './options.js';
export { postgresLock } from './postgres.js';
export type { ThreadEntry } from './threads.js';
