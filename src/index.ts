import { AgentInspector } from './inspector/agent-inspector.js';
import { AgentPanel } from './panel/agent-panel.js';

// There is no registry in server rendering, and a second copy of the bundle finds the names taken.
for (const [name, element] of Object.entries({ 'agent-panel': AgentPanel, 'agent-inspector': AgentInspector })) {
  if (globalThis.customElements && !customElements.get(name)) customElements.define(name, element);
}

declare global {
  interface HTMLElementTagNameMap {
    'agent-panel': AgentPanel;
    'agent-inspector': AgentInspector;
  }
}

export { AgentInspector, AgentPanel };
export { createSession } from './session/session.js';
export type { RunResult, Session, SessionSettings, SessionState, ThreadEvent } from './session/index.js';
export { definePort, defineTool, registerPort } from './port/index.js';
export type { Action, Call, JsonSchema, Port, PortRegistration, StandardSchema, Tool } from './port/index.js';
export type { PlainMessage } from './agent/thread.js';
export type { Fault } from './models/model.js';
export type { AgentPanelEventMap } from './panel/events.js';
export type { Card, CardRenderer } from './panel/cards/host-card.js';
export type { Fence, FenceRenderer } from './panel/markdown/fences.js';
export type { Strings } from './panel/strings/strings.js';
export type { ThreadStore } from './storage/thread-store.js';
export type { Trace } from './storage/trace.js';
export type { ConfirmPolicy } from './calls/call-context.js';
export type { Receipt } from './calls/receipt.js';
