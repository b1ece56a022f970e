export type { GuardOptions, Handler } from './guards.js';
export { nodeListener } from './node-listener.js';
export { createProxy, type ProxyOptions } from './proxy.js';
export { createThreadsHandler, type ThreadsHandler, type ThreadsOptions } from './threads/handler.js';
