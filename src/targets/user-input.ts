// Notices when the user clicks or types in the page, as opposed to the chat.

const INPUT_EVENTS = ['pointerdown', 'pointerup', 'click', 'keydown', 'input', 'drop'];
const CHAT = 'agent-panel, agent-inspector, [data-agent-chat]';

function isUserInput(event: Event): boolean {
  const path = event.composedPath() as Partial<HTMLInputElement>[];
  // A script's `click()` on a checkbox fires a trusted `input`. The user's own click has been counted already.
  if (!event.isTrusted || (event.type === 'input' && /checkbox|radio/.test(path[0]?.type ?? ''))) return false;
  return !path.some((node) => node.matches?.(CHAT));
}

/** Calls `listener` at each click and keystroke in `page`, before the page's own listeners on its elements. */
export function onUserInput(page: Document, listener: () => void): void {
  for (const type of INPUT_EVENTS) {
    page.defaultView?.addEventListener(type, (event) => isUserInput(event) && listener(), true);
  }
  // The browser's Back button can put another record into the same component.
  const { navigation } = (page.defaultView ?? {}) as { navigation?: EventTarget };
  navigation?.addEventListener('navigate', (event) => {
    const { userInitiated, navigationType } = event as Event & { userInitiated: boolean; navigationType: string };
    if (userInitiated && navigationType === 'traverse') listener();
  });
}
