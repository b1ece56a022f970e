// The parts of the frame that only one layout or situation needs.
import { chunk } from '../../session/chunk.js';

export const loadEdges = chunk(() => import('./edges/edges.js'));
export const loadDialogs = chunk(() => import('../dialogs/dialogs.js'));
