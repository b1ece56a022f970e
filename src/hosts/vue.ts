import {
  onScopeDispose,
  shallowRef,
  toValue,
  watch,
  type HTMLAttributes,
  type MaybeRefOrGetter,
  type PublicProps,
  type ShallowRef,
} from 'vue';
import type { AgentInspector, AgentPanel, AgentPanelEventMap } from '../index.js';
import { createSession, type Session, type SessionSettings, type SessionState } from '../session/index.js';

export { useFormPort, useRouterPort, useTablePort } from './vue-kits.js';
export type { UseFormPortOptions, UseRouterPortOptions, UseTablePortOptions } from './vue-kits.js';
export { usePort, type UsePortOptions } from './vue-port.js';

/**
 * Creates a session for a chat that you draw yourself, with its state as a ref. It follows reactive settings, and
 * closes with the calling component or effect scope.
 * @example
 * const { session, state } = useAgentSession(() => ({ endpoint: '/v1', storageKey: user.id }));
 */
export function useAgentSession(settings: MaybeRefOrGetter<SessionSettings>): {
  session: Session;
  state: Readonly<ShallowRef<SessionState>>;
} {
  const session = createSession(() => toValue(settings));
  const state = shallowRef(session.state);
  const stop = session.subscribe(() => (state.value = session.state));
  watch(
    () => toValue(settings).storageKey,
    () => session.open(),
  );
  onScopeDispose(() => {
    stop();
    session.close();
  });
  return { session, state };
}

type PascalCase<Name> = Name extends `${infer Head}-${infer Rest}`
  ? `${Capitalize<Head>}${PascalCase<Rest>}`
  : Capitalize<Name & string>;

type Listeners = {
  [Type in keyof AgentPanelEventMap as `on${PascalCase<Type>}`]?: (event: AgentPanelEventMap[Type]) => void;
};

/** An element's settings are its own optional properties. A number may be written as an attribute: `max-steps="5"`. */
type Settings<Instance> = {
  [Name in Exclude<keyof Instance, keyof HTMLElement> as undefined extends Instance[Name] ? Name : never]?:
    Instance[Name] | (NonNullable<Instance[Name]> extends number ? `${number}` : never);
};

/** A custom element, as Vue's template checker wants to see one. */
type Tag<Instance, Props> = new () => Instance & { $props: Settings<Instance> & Props & HTMLAttributes & PublicProps };

declare module 'vue' {
  interface GlobalComponents {
    'agent-panel': Tag<AgentPanel, Listeners>;
    'agent-inspector': Tag<AgentInspector, { closable?: boolean; onAgentInspectorClose?: (event: Event) => void }>;
  }
}
