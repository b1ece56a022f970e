// The root of the code that loads with a thread's first message: the loop, the default adapter and the message list.
import { Agent } from '../agent/agent.js';
import type { Thread } from '../agent/thread.js';
import type { Absence } from './absence.js';
import { agentSettingsOf } from './agent-settings.js';
import type * as CallCode from './call-code.js';
import type { Departing } from './hand-over.js';
import { addChatFeatures } from './chat-features.js';
import { MessageList } from './message-list.js';
import type { Page } from './page.js';
import type { SessionSettings } from './settings.js';

/** What a thread needs from the session that has it open. */
export interface ThreadOwner {
  page: Page;
  absence: Absence;
  settings(): SessionSettings;
  departing(): Departing;
  /** Is called when the thread's state has changed. `streamed` means that only the streaming text has grown. */
  onChange(streamed?: boolean): void;
}

/** A thread, and the code for its calls. That is there whenever the thread has a call. */
export interface LoadingThread {
  readonly thread: Thread;
  /** Read at each use, since a thread can pass to another session. */
  owner: ThreadOwner;
  callCode?: typeof CallCode;
  loadCalls(): Promise<typeof CallCode>;
}

/** Gives a thread its agent and its messages. */
export function startAgent(open: LoadingThread): { agent: Agent; list: MessageList } {
  const { thread } = open;
  const owner = (): ThreadOwner => open.owner;
  const list: MessageList = new MessageList(
    thread,
    (call) => agent.canUndo(call),
    () => open.callCode!,
  );
  const agent: Agent = new Agent({
    thread,
    get targets() {
      return owner().page.targets;
    },
    settings: () =>
      addChatFeatures(agentSettingsOf(owner().settings, owner().page), {
        given: owner().settings(),
        page: owner().page,
        thread,
      }),
    loadCalls: () => open.loadCalls(),
    handOver: (request) => open.callCode!.handOver(request, owner().departing()),
    absence: () => owner().absence.ended,
    watcher: {
      onChange: () => owner().onChange(),
      onDraft(draft) {
        const isFirst = Boolean(list.activity);
        list.stream(draft);
        owner().onChange(!isFirst);
      },
      onProgress(call, text) {
        list.updateCall(call, text);
        owner().onChange();
      },
      onUndoable(call) {
        list.updateCall(call);
        owner().onChange();
      },
      onStubbed: () => list.releaseStubbed(),
    },
  });
  return { agent, list };
}
