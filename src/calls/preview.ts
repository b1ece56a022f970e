// What the user is shown when asked to approve a call: which record, and which values.
import { effectOf } from '../port/effect.js';
import { read } from '../targets/describe.js';
import { nameOf } from '../util/diff.js';
import { isObject, type Json, type JsonObject } from '../util/json.js';
import { waitUpTo } from '../util/waiting.js';
import type { CallPreview } from './call-events.js';
import type { CallSecrets } from './call-secrets.js';
import { rowsOfCall } from './named-rows.js';
import type { Runnable } from './resolve-call.js';
import { throwIfErrorResponse } from './thrown.js';

const PREVIEW_TIMEOUT = 30_000;
const ROW_FIELDS_SHOWN = 6;
/** Where a state keeps the values that a submit would save, in order of preference. */
const DRAFT_FIELDS = ['draft', 'values', 'form', 'formData', 'model'];

const plainFields = (record: JsonObject): [string, Json][] =>
  Object.entries(record).filter(([, value]) => value !== null && value !== '' && typeof value !== 'object');

/** The action's own preview, with the state filling in what that leaves out. Rejects if the action's preview does. */
export async function previewOf(
  call: Runnable & { value: unknown },
  secrets: CallSecrets,
  signal: AbortSignal,
): Promise<CallPreview> {
  const own = call.action.preview && (await ownPreview(call, secrets, signal));
  return { ...previewFromState(call, secrets), ...own };
}

/** What the action's own preview says. Rejects if that does. */
export async function ownPreview(
  { action, value }: Runnable & { value: unknown },
  secrets: CallSecrets,
  signal: AbortSignal,
): Promise<CallPreview> {
  if (!action.preview) return {};
  const answer = await waitUpTo(
    (async () => [throwIfErrorResponse(await action.preview!(value))])(),
    PREVIEW_TIMEOUT,
    signal,
  );
  if (!answer) throw new Error('The preview did not come in time.');
  const { subject, values } = answer[0] ?? {};
  return {
    ...(subject && { subject: secrets.text(String(subject)), unlisted: undefined }),
    ...(values && { values: secrets.value(values) }),
  };
}

/** The row that the input names, and the draft that would be saved. The input itself is always among the values. */
export function previewFromState({ action, target, input: given }: Runnable, secrets: CallSecrets): CallPreview {
  const input = secrets.value(given);
  const state = target && read(target).state;
  if (!isObject(state) || !isObject(input)) return { values: input };

  const rows = rowsOfCall(state, input);
  if (rows.length) {
    const [{ record, name }] = rows as [(typeof rows)[0]];
    // With an id alone, the row's other fields let the user recognise it.
    const isBare = rows.length === 1 && (effectOf(action) === 'destroy' || Object.keys(input).length === 1);
    const known = isBare
      ? plainFields(record)
          .filter(([, field]) => field !== name)
          .slice(0, ROW_FIELDS_SHOWN)
      : [];
    return { subject: rows.map((row) => row.name).join(', '), values: { ...Object.fromEntries(known), ...input } };
  }

  const draft = DRAFT_FIELDS.map((field) => state[field]).find((field): field is JsonObject => isObject(field));
  const record = [state.saved, state.record, draft, state].find((part) => isObject(part) && nameOf(part)) as
    JsonObject | undefined;
  if (
    'id' in input &&
    ![state, state.saved, state.record, draft].some((part) => isObject(part) && part.id === input.id)
  ) {
    return { values: input, unlisted: effectOf(action) === 'destroy' || undefined };
  }
  const values = Object.keys(input).length ? input : (draft ?? Object.fromEntries(plainFields(state)));
  return { subject: record && nameOf(record), values };
}
