import { afterRenderEffect, assertInInjectionContext, DestroyRef, inject, signal, type Signal } from '@angular/core';
import { Session } from '../session/session.js';
import type { SessionSettings, SessionState } from '../session/index.js';

export { injectFormPort, injectRouterPort, injectTablePort } from './angular-kits.js';
export type { InjectFormPortOptions, InjectRouterPortOptions, InjectTablePortOptions } from './angular-kits.js';
export { injectPort, injectTools } from './angular-port.js';

/**
 * Creates a session for a chat that you draw yourself, with its state as a signal. It follows the signals that
 * `settings` reads, and closes with the calling component or service. Call it in an injection context.
 * @example
 * readonly chat = injectAgentSession(() => ({ endpoint: '/v1', storageKey: this.user().id }));
 */
export function injectAgentSession(settings: SessionSettings | (() => SessionSettings)): {
  session: Session;
  state: Signal<SessionState>;
} {
  assertInInjectionContext(injectAgentSession);
  // Unlike `createSession`, this reads no setting yet: a required input is only set after the constructor.
  const session = new Session(typeof settings === 'function' ? settings : () => settings);
  const state = signal(session.state);
  const stop = session.subscribe(() => state.set(session.state));
  afterRenderEffect(() => session.open());
  inject(DestroyRef).onDestroy(() => {
    stop();
    session.close();
  });
  return { session, state: state.asReadonly() };
}
