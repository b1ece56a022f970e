// Checks every row of a bulk call as a call of its own would be checked, before any of them runs.
import { read } from '../../targets/describe.js';
import { nameOf } from '../../util/diff.js';
import { fitText } from '../../util/fit.js';
import { isObject, type Json } from '../../util/json.js';
import { pacer } from '../../util/pace.js';
import { isSecret } from '../../util/secrets.js';
import { snapshot } from '../../util/snapshot.js';
import type { CallContext } from '../call-context.js';
import type { BulkRow, RowReceipt } from '../call-events.js';
import { inexactNumbers } from '../exact-numbers.js';
import { rowsOfCall } from '../named-rows.js';
import type { Issue } from '../parse-call.js';
import { approvalFor, validateInput, type PreparedCall, type RunnableCall } from '../prepare-call.js';
import { ownPreview } from '../preview.js';
import { refused, withFields, type Outcome } from '../receipt.js';
import { readThrown } from '../thrown.js';
import type { GivenRow, GivenRows } from './read-rows.js';
import { rowReceipt } from './row-log.js';
import type { TargetWatch } from './target-watch.js';

/** Milliseconds between two reports of progress. */
const PROGRESS_INTERVAL = 200;
/** Milliseconds that may go into finding the rows' names in the target's state. Later rows go by their own fields. */
const NAMING_TIME = 500;

export interface ReadyRow extends Pick<PreparedCall, 'value' | 'input'> {
  row: number;
}

export interface CheckedRows {
  /** Every row, as the card shows it. */
  shown: BulkRow[];
  ready: ReadyRow[];
  refusals: RowReceipt[];
  /** Whether the host asks for an approval of any row. */
  isAsked: boolean;
}

export interface CheckOptions {
  given: GivenRows;
  leftOut: ReadonlySet<number>;
  watch: TargetWatch;
}

/** Ends early once the run is stopped. Never rejects. */
export async function checkRows(call: RunnableCall, options: CheckOptions, context: CallContext): Promise<CheckedRows> {
  const { given, leftOut, watch } = options;
  const { signal } = context;
  const checked: CheckedRows = { shown: [], ready: [], refusals: [], isAsked: false };
  // These are worked out once for the whole call.
  const written = [...inexactNumbers(call.arguments).values()].join();
  const rules = { ...context, writeLimitPassed: undefined, isUnsettled: () => false };
  const state = call.target && read(call.target).state;
  let namingTime = 0;

  function nameFor(input: Json): string | undefined {
    const began = performance.now();
    const listed = namingTime < NAMING_TIME ? rowsOfCall(state, input)[0]?.name : undefined;
    namingTime += performance.now() - began;
    return listed ?? (isObject(input) ? nameOf(input) : undefined);
  }

  async function check({ row, input, issues }: GivenRow, shown: BulkRow): Promise<Outcome | undefined> {
    const secrets = watch.secretsFor(input);
    const invalid = (found: Issue[]): Outcome => {
      const fields = found.map(({ path, message }) => {
        const field = path.replace(/^\$\.?/, '');
        const cell = isSecret(field, call.subject.secrets) && String(input[field] ?? '');
        return [field, secrets.text(cell ? message.replaceAll(`"${cell}"`, 'The value') : message)];
      });
      return withFields(refused('invalid_input'), Object.fromEntries(fields));
    };
    shown.input = secrets.value(input);
    shown.name = nameFor(shown.input);
    if (issues.length) return invalid(issues);
    const validated = await validateInput({ ...call, input, arguments: written, corrections: [] }, signal);
    if (!('value' in validated)) return validated.data ? invalid(validated.data.issues as Issue[]) : validated;

    const prepared = { ...call, value: validated.value, input: snapshot(validated.value) };
    shown.input = secrets.value(prepared.input);
    const approval = approvalFor(prepared, rules);
    checked.isAsked ||= Boolean(approval);
    if (approval?.question) shown.question = fitText(secrets.text(approval.question), 300);
    try {
      if (approval || call.subject.write)
        shown.name = (await ownPreview(prepared, secrets, signal)).subject ?? shown.name;
    } catch (error) {
      const { reason, fields } = secrets.error(await readThrown(error));
      return withFields(refused('unavailable', reason), fields);
    }
    checked.ready.push({ row, value: prepared.value, input: prepared.input });
  }

  const pace = pacer();
  let reported = performance.now();
  for (let index = 0; index < given.count && !signal.aborted; index++) {
    const row = given.rowAt(index);
    if (leftOut.has(row.row)) continue;
    const shown: BulkRow = { row: row.row, input: null };
    const refusal = await check(row, shown);
    checked.shown.push(shown);
    if (refusal) checked.refusals.push(rowReceipt(row.row, refusal));
    if (performance.now() - reported > PROGRESS_INTERVAL) {
      reported = performance.now();
      context.progress(call.id, `${index + 1} / ${given.count}`);
    }
    await pace();
  }
  return checked;
}
