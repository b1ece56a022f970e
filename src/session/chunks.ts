// The optional parts of a session, which load when they are first needed.
import { chunk } from './chunk.js';

export const loadAgUi = chunk(() => import('../ag-ui/loop.js'));
export const loadValidator = chunk(() => import('../calls/json-schema.js'));
export const loadMarkedForms = chunk(() => import('../kits/form/marked-forms.js'));
export const loadOpenRequests = chunk(() => import('../calls/open-requests.js'));
export const loadFileReader = chunk(() => import('./read-file.js'));
export const loadResponses = chunk(() => import('../models/responses.js'));
export const loadServerThreads = chunk(() => import('./server-threads.js'));
export const loadArrive = chunk(() => import('./arrive.js'));
export const loadAskUser = chunk(() => import('../agent/ask-user.js'));
export const loadRewind = chunk(() => import('./rewind.js'));
