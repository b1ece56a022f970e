import { html } from 'lit';
import type { AgentInspector } from './agent-inspector.js';

export const view = (inspector: AgentInspector): unknown => html`<pre>${JSON.stringify(inspector.trace)}</pre>`;
