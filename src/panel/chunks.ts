// The parts of the panel that load when they are first needed.
import { chunk } from '../session/chunk.js';

export const loadTranscript = chunk(() =>
  import('./transcript/transcript-view.js').then((transcript) => transcript.warmUp().then(() => transcript)),
);
export const loadAttachments = chunk(() => import('./composer/attachments.js'));
export const loadImages = chunk(() => import('./composer/images.js'));
export const loadThumbnail = chunk(() => import('./composer/thumbnail.js'));
export const loadThreadList = chunk(() => import('./threads/thread-list-view.js'));
export const loadWebMcp = chunk(() => import('../webmcp/publisher.js'));
