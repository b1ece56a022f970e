// The parts of the panel that load when they are first needed.
import { FaultError } from '../models/model.js';
import { messageOf } from '../util/json.js';

/** Rejects with a `chunk_failed` fault, and tries again at the next call. */
function chunk<Module>(load: () => Promise<Module>): () => Promise<Module> {
  let loading: Promise<Module> | undefined;
  return () =>
    (loading ??= load().catch((error) => {
      loading = undefined;
      throw new FaultError({ kind: 'chunk_failed', message: messageOf(error) });
    }));
}

export const loadChat = chunk(() => import('./chat.js').then((chat) => chat.warmUp().then(() => chat)));
export const loadImages = chunk(() => import('./composer/images.js'));
export const loadStore = chunk(() => import('../storage/thread-store.js'));
export const loadAgUi = chunk(() => import('../ag-ui/loop.js'));
export const loadValidator = chunk(() => import('../calls/json-schema.js'));
export const loadResponses = chunk(() => import('../models/responses.js'));
export const loadWebMcp = chunk(() => import('../webmcp/publisher.js'));
