import { FaultError } from '../models/model.js';
import { messageOf } from '../util/json.js';

/** Loads code when it is first needed. It rejects with a `chunk_failed` fault, and tries again at the next call. */
export function chunk<Module>(load: () => Promise<Module>): () => Promise<Module> {
  let loading: Promise<Module> | undefined;
  return () =>
    (loading ??= load().catch((error) => {
      loading = undefined;
      throw new FaultError({ kind: 'chunk_failed', message: messageOf(error) });
    }));
}
