import type { CALL_WORDS } from '../../ui/call-status.js';
import type { BULK_STRINGS } from './strings.bulk.js';
import type { CARD_STRINGS } from './strings.cards.js';
import type { FILE_STRINGS } from './strings.files.js';
import type { CHAT_STRINGS } from './strings.chat.js';
import type { IMAGE_STRINGS } from './strings.images.js';
import type { THREAD_STRINGS } from './strings.threads.js';

/** The panel's texts in English, but for those of the features that load later. `{name}` marks a value. */
export const ENGLISH = {
  heading: 'Assistant',
  welcome: 'How can I help?',
  launcher: 'Open {heading}',
  'launcher.question': 'Waiting for your answer',
  'launcher.reply': 'New reply',
  resize: 'Panel width',
  lower: 'Show the page',
  raise: 'Expand the chat',
  close: 'Close',
  dismiss: 'Dismiss',
  inspector: 'Inspector',
  you: 'You',

  message: 'Message',
  placeholder: 'Ask, or give a task…',
  send: 'Send',
  stop: 'Stop',
  queued: 'Queued',
  tooLong: 'This message has {length} characters. The limit is {limit}.',
  attach: 'Attach an image',
  attachFile: 'Attach a file',
  image: 'Image',
  removeImage: 'Remove image {number}',

  threads: 'Threads',
  newThread: 'New thread',
  cancel: 'Cancel',

  retry: 'Retry',
  'fault.chunk_failed': 'Part of the assistant failed to load. Check the connection, then retry or reload the page.',
  'storage.full': 'Browser storage is full, so new messages are not being saved. Delete old threads to make room.',
  'storage.blocked': 'Browser storage is blocked, so this thread is not being saved.',
  'storage.unreachable': 'The server that keeps your threads cannot be reached. This one is saved when it is back.',
  'storage.copied': 'This thread was continued in another tab or on another device, so it goes on here as a copy.',
  'storage.corrupt': 'A saved thread is damaged and was not opened. It has been left as it is.',
  'storage.newer': 'That thread was saved by a newer version. Reload the page to open it.',
  'storage.locked': 'That thread is open in another tab or panel. Close it there to go on with it here.',
  'storage.not_deleted': 'The server could not delete that thread, so it is still here. Try again.',
  'storage.deleted': 'That thread was deleted in another tab or on another device, and is no longer saved.',
};

/** Every text of the panel. */
export type Strings = Record<
  keyof (typeof ENGLISH &
    typeof CHAT_STRINGS &
    typeof CARD_STRINGS &
    typeof CALL_WORDS &
    typeof IMAGE_STRINGS.en &
    typeof BULK_STRINGS.en &
    typeof FILE_STRINGS.en &
    typeof THREAD_STRINGS.en),
  string
>;

/** Looks a text up and fills in its values. */
export interface Translate {
  (key: keyof Strings, values?: Record<string, string | number>): string;
  isChinese?: boolean;
}
