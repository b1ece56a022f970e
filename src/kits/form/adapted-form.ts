// The port of any form that has an adapter.
import type { Action, Call, Port, StandardSchema } from '../../port/types.js';
import { choiceLabelsIn } from '../../util/choice-labels.js';
import { confirmSaved, rejectInvalid, rejection } from '../evidence.js';
import type { PagePort } from '../page-ports.js';
import { sleep, until } from '../polling.js';
import { differingFields, hasValues, recordTitle, objectSchema, parse, pick, shapeOf } from '../records.js';
import type { FieldErrors, Values } from '../records.js';
import { currentValue, type Source } from '../source.js';
import { say, titled } from '../words.js';
import { schemaOf, type Field, type FormAdapter } from './adapter.js';

/** What every kind of form takes. */
export interface FormOptions extends Pick<Port, 'name' | 'title' | 'key' | 'labels' | 'choices' | 'secrets'> {
  description?: string;
  /** Adds to the form's own fields and rules: zod and its kind. */
  schema?: StandardSchema;
  /** Whether the form's dialog is open. */
  open?: Source<boolean>;
  /** True while the record loads or saves. */
  loading?: Source<boolean>;
  /**
   * The handler of the save button, which is called once the form is valid. Without it there is no `submit` action.
   * If it does not resolve to the server's answer, `saved` must show the change, or the receipt is `unknown`.
   */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- The host knows its own fields.
  submit?(values: any, call: Call): unknown;
  /** The record as the server last gave it, or the rows of the table that it is in. */
  saved?: Source<object | null | undefined>;
  /** Ask the user before `submit`. A string is the question. */
  confirm?: Action['confirm'];
}

/** The port follows the form whenever it is read. Read its `revision` when the form opens, before the user types. */
export function adaptedFormPort(form: FormAdapter, options: FormOptions): PagePort {
  const { schema, submit } = options;
  const { properties = {} } = shapeOf(schema);
  /** The values when the form opened or was last saved. */
  let initial: Values = {};
  /** A field stays a secret when its form closes, and when the user has it shown. */
  const secrets = new Set(options.secrets);
  let lastCheck: [Values, FieldErrors] = [{}, {}];
  let opening: string | undefined;
  let [text, revision, closings] = ['', 0, 0];

  const isOpen = (): boolean => Boolean((!options.open || currentValue(options.open)) && (form.shown?.() ?? true));
  /** A form that closes becomes a new target, which ends the offers to undo its fills. With no id, each opening is one. */
  const key = (): string =>
    isOpen() ? `${options.key?.() ?? form.values?.().id ?? `${form.key?.() ?? ''}${closings || ''}`}` : 'closed';
  const isLoading = (): boolean => Boolean(currentValue(options.loading));
  const storedRecords = (): Values[] => [currentValue(options.saved) ?? []].flat() as Values[];

  const fields = (): Field[] => (isOpen() ? form.fields() : []);

  /** Returns the draft. Its lists are copies, since a checkbox may change one in place. */
  function follow(): Values {
    const draft = Object.fromEntries(
      fields().map(({ name, value = null }) => [name, Array.isArray(value) ? [...value] : value]),
    );
    const now = key();
    if (now === 'closed' && (opening ?? now) !== now) closings++;
    if (now !== opening) [initial, lastCheck] = [form.defaults?.() ?? draft, [{}, {}]];
    // A record that is still on its way is taken as the initial one when it comes.
    if (now === 'closed' || !isLoading()) opening = now;
    initial = { ...draft, ...initial };
    // A counter, since a hash of the values would put a hash of the password in the log.
    if (text !== (text = JSON.stringify([now, draft]))) revision++;
    return draft;
  }

  async function check(names = Object.keys(follow())): Promise<[Values, FieldErrors]> {
    const [values, bySchema] = await parse(
      schema,
      form.values?.() ?? Object.fromEntries(fields().map(({ name, value }) => [name, value])),
    );
    const isWhole = names.length === fields().length;
    const asked = Object.entries(bySchema).filter(([name]) => isWhole || names.includes(name));
    lastCheck = [follow(), { ...Object.fromEntries(asked), ...(await form.validate?.(names)) }];
    return [values, lastCheck[1]];
  }

  async function fill(values: Values, call?: Call): Promise<void> {
    const before = follow();
    // In the form's order, since choosing a province may clear the city.
    const names = Object.keys(before).filter((name) => name in values);
    for (const name of names)
      if (name in follow() && differingFields(values, follow()).includes(name)) await form.set(name, values[name]);
    await sleep();
    const changed = differingFields(before, follow());
    call?.undo(() => fill(pick(before, changed)));
    if (!call) return;
    await check(names);
    // A date input, for one, drops a value that it cannot read.
    const dropped = names.filter((name) => values[name] && !follow()[name]);
    const message = say('The form did not take', '表单未接受');
    if (dropped[0]) throw Object.assign(new Error(`${message}: ${dropped}`), { outcome: 'partial' });
  }

  async function save(_: unknown, call: Call): Promise<unknown> {
    const draft = follow();
    const [checked, id, label] = [revision, form.values?.().id, recordTitle(draft)];
    const [values, errors] = await check();
    rejectInvalid(errors);
    follow();
    if (revision !== checked) throw rejection(say('The form was edited meanwhile.', '表单刚刚被修改过。'));

    const matches = (): Values[] =>
      storedRecords().filter((record) => hasValues(record, id ? { ...draft, id } : draft));
    const matched = matches().length;
    // What matches before any request can have ended was put there by the page, which may not take it back.
    const early = sleep()
      .then(matches)
      .catch((): Values[] => []);
    const readBack = async (): Promise<unknown> => {
      const [optimistic] = await Promise.all([early, until(() => !isLoading())]);
      return matches()[matched] && matches().find((record) => !optimistic.includes(record));
    };
    const whole = { ...form.hidden?.(), ...form.values?.(), ...values };
    const write = { values: draft, before: initial, id: id || undefined, readBack: options.saved && readBack };
    const local = [whole, form.values?.(), ...storedRecords()];
    const record = await confirmSaved(await submit!(whole, call), { ...write, local });
    if (isOpen()) initial = draft;
    return { saved: label, id: record.id ?? id };
  }

  const available = (): true | string => isOpen() || say('The form is not open.', '表单未打开。');
  const action = (english: string, chinese: string, rest: Action): Action =>
    titled(english, chinese, Object.assign(rest, { available }));

  const actions: Record<string, Action> = {
    fill: action('Fill in', '填写', {
      description: 'Set fields. It saves nothing.',
      get input() {
        const fillable = fields().filter(({ readOnly }) => !readOnly);
        return objectSchema(
          Object.fromEntries(fillable.map((field) => [field.name, schemaOf(field, properties[field.name])])),
        );
      },
      run: fill,
    }),
    validate: action('Check', '校验', {
      description: 'Check the draft.',
      effect: 'read',
      run: async () => ({ errors: (await check())[1] }),
    }),
    reset: action('Reset', '重置', {
      description: 'Discard the changes.',
      run: (_, call) => fill(initial, call),
    }),
  };
  if (submit) {
    actions.submit = action('Save', '保存', {
      description: 'Check and save the draft.',
      confirm: options.confirm,
      async preview() {
        rejectInvalid((await check())[1]);
        return { subject: recordTitle(follow()), values: follow() };
      },
      summary: (_, result) => (result as { saved: string }).saved,
      run: save,
    });
  }

  return {
    name: options.name,
    title: options.title ?? (() => say('', '表单')),
    description: options.description ?? 'A form.',
    key,
    revision: () => (follow(), revision),
    loading: () => isOpen() && isLoading(),
    unsaved: () => differingFields(follow(), initial).length > 0,
    get labels() {
      return {
        ...Object.fromEntries(fields().flatMap(({ name, label }) => (label ? [[name, label]] : []))),
        ...options.labels,
      };
    },
    get choices() {
      const own = fields().flatMap(({ name, choices }) => (choices?.[0] ? [[name, Object.fromEntries(choices)]] : []));
      return { ...choiceLabelsIn(properties), ...Object.fromEntries(own), ...options.choices };
    },
    get secrets() {
      for (const { name, secret } of fields()) if (secret) secrets.add(name);
      return [...secrets];
    },
    inspect() {
      const draft = follow();
      if (!isOpen()) return { open: false };
      // An error is shown only for the value that it was found in.
      const [checked, errors] = lastCheck;
      const current = Object.entries(errors).filter(([name]) => `${checked[name]}` === `${draft[name]}`);
      return {
        draft,
        initial: pick(initial, Object.keys(draft)),
        ...(current.length > 0 && { errors: Object.fromEntries(current) }),
      };
    },
    // Two actions are enough to tell the model what a closed form is for.
    get actions() {
      const { validate, reset, ...main } = actions;
      return isOpen() ? actions : main;
    },
  };
}
