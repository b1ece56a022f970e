// A form of Element Plus or Ant Design Vue, read from the props of its items and their controls.
import { nextTick, type ComponentPublicInstance, type VNode } from 'vue';
import type { Field, FormAdapter } from '../kits/form/adapter.js';
import { toDate, valueAt, type FieldErrors, type Values } from '../kits/records.js';
import { say } from '../kits/words.js';
import { componentsIn, kindOf, type Instance } from './vue-components.js';

/** The props that are read here. Each component has some of them. */
type Props = Partial<{
  [name in 'label' | 'type' | 'valueFormat' | 'mode']: string;
}> &
  Partial<{
    model: Values;
    rules: unknown;
    options: Values[];
    props: Record<string, string>;
    fieldNames: Record<string, string>;
    children: VNode[];
  }> &
  Values;

const CONTROLS =
  /^(Input|Textarea|Select|Switch|Radio|Checkbox|Slider|Rate|Upload|Cascader|Tree|Auto|Transfer)|Picker$/;

const propsOf = (instance?: Instance): Props => instance?.props ?? {};
const textOf = (element: unknown): string | undefined => (element as Element | null)?.textContent?.trim();

/** Element Plus calls it `prop`, and Ant Design Vue `name`. Either may be a list of keys or `list[0].name`. */
const nameOf = ({ props }: Instance): string =>
  [props.prop ?? props.name ?? []]
    .flat()
    .join('.')
    .replace(/\[(\w+)]/g, '.$1');

/** Ant Design Vue never mounts a select's options: it only reads their nodes. */
const optionNodes = (nodes: unknown): Values[] =>
  [nodes].flat().flatMap((node): Values[] => {
    const { props, children } = (node ?? {}) as VNode;
    const content = (children as { default?(): VNode[] } | null)?.default?.() ?? children;
    if (props && 'value' in props) return [{ label: (content as VNode[] | null)?.[0]?.children ?? content, ...props }];
    return Array.isArray(content) ? optionNodes(content) : [];
  });

function choicesOf(control: Instance, item: Instance): Field['choices'] {
  const { options, props, fieldNames, remote, allowCreate, mode } = propsOf(control);
  if (remote || allowCreate || mode === 'tags') return;
  const { value = 'value', label = 'label' } = props ?? fieldNames ?? {};
  const mounted: Values[] = componentsIn(item, /^(Option|(Radio|Checkbox)(Button)?)$/).map(({ props, proxy }) => ({
    ...props,
    // Before 2.6, Element Plus took the value of a radio from its `label`.
    [value]: props.value ?? props.label,
    [label]: textOf(proxy?.$el),
  }));
  const listed = options?.flatMap((option) => (option.options as Values[] | undefined) ?? [option]);
  const nodes = (): Values[] =>
    optionNodes(componentsIn(control, /^$/).find(({ props }) => props.children)?.props.children);
  return (listed?.length ? listed : mounted.length ? mounted : nodes())
    .filter(({ disabled }) => !disabled && disabled !== '')
    .map((option) => (typeof option === 'object' ? [option[value], `${option[label] ?? ''}`] : [option, '']));
}

function kindOfValue(control: Instance, item: Instance, value: unknown): Partial<Field> {
  const kind = kindOf(control);
  const props = propsOf(control);
  const { type, valueFormat, min, max } = props;
  if (/^(Select(V2)?|Radio.*|CheckboxGroup)$/.test(kind)) {
    return {
      choices: choicesOf(control, item),
      multiple: Boolean(props.multiple || props.mode || kind === 'CheckboxGroup'),
    };
  }
  if (/^(Switch|Checkbox)$/.test(kind)) {
    const on = props.activeValue ?? props.checkedValue ?? props.trueValue ?? true;
    const off = props.inactiveValue ?? props.unCheckedValue ?? props.falseValue ?? false;
    return on === true
      ? { schema: { type: 'boolean' } }
      : {
          choices: [
            [on, say('on', '开')],
            [off, say('off', '关')],
          ],
        };
  }
  if (/^(InputNumber|Slider|Rate)$/.test(kind) && !props.range) {
    const bound = (limit: unknown): unknown => (Math.abs(limit as number) < 1e15 ? Number(limit) : undefined);
    return { schema: { type: ['number', 'null'], minimum: bound(min), maximum: bound(max) } };
  }
  // With no `valueFormat`, Ant Design Vue needs an object of its own date library.
  if (/(Date|Time|Range)Picker/.test(kind))
    return { hint: valueFormat ?? 'ISO 8601', readOnly: !valueFormat && control.type.name![0] === 'A' };
  if (!/^(Input(Password)?|Textarea)$/.test(kind) || typeof value === 'number') return { readOnly: kind === 'Upload' };
  return {
    schema: { type: 'string', maxLength: Number(props.maxlength) || undefined },
    secret: Boolean(type === 'password' || props.showPassword || kind === 'InputPassword'),
  };
}

/** `get` gives the form's template ref, which is empty until a dialog first opens. */
export function componentForm(get: () => ComponentPublicInstance | null | undefined): FormAdapter {
  const items = (): Instance[] => componentsIn(get()!.$, /^FormItem$/).filter(nameOf);
  const props = (): Props => propsOf(get()?.$);

  function fieldOf(item: Instance): Field {
    const name = nameOf(item);
    const [control] = componentsIn(item, CONTROLS);
    const value = valueAt(props().model, name);
    const { disabled, readonly } = { ...control?.attrs, ...control?.props };
    const kind = control ? kindOfValue(control, item, value) : {};
    const rules = [item.props, item.props.rules, valueAt(props().rules, name)].flat() as (Values | undefined)[];
    return {
      ...kind,
      name,
      value,
      label: textOf(item.proxy!.$el.querySelector?.('[class*="item__label"],[class*="item-label"]'))?.replace(
        /[:：]$/,
        '',
      ),
      required: rules.some((rule) => rule?.required),
      readOnly: Boolean(kind.readOnly || props().disabled || disabled || readonly || readonly === ''),
    };
  }

  return {
    fields: () => items().map(fieldOf),
    values: () => props().model ?? {},
    shown() {
      if (get() instanceof Element) throw new Error('useFormPort(): for a native <form>, give "values" and "schema".');
      return get()?.$el.getClientRects().length > 0;
    },
    async set(name, given) {
      const item = items().find((item) => nameOf(item) === name);
      const control = item && componentsIn(item, CONTROLS)[0];
      const isDate = control?.type.name === 'ElDatePicker' && !control.props.valueFormat;
      const value = !isDate ? given : Array.isArray(given) ? given.map(toDate) : toDate(given);
      const keys = name.split('.');
      const last = keys.pop()!;
      ((keys[0] ? valueAt(props().model, keys.join('.')) : props().model) as Values)[last] = value;
      // The other controls of Ant Design Vue pass a DOM event to their listeners, and not the value.
      if (/^(El|A(Select|Switch|InputNumber|CheckboxGroup))/.test(control?.type.name ?? '')) {
        for (const listener of [control!.vnode.props?.onChange ?? []].flat()) listener(value);
      }
      await nextTick();
    },
    async validate(names) {
      const keys = items()
        .filter((item) => names.includes(nameOf(item)))
        .map(({ props }) => props.prop ?? props.name);
      const form = get() as unknown as Record<string, ((keys: unknown[]) => Promise<unknown>) | undefined>;
      const errors: FieldErrors = {};
      try {
        if (keys.length) await (form.validateFields ?? form.validateField)!(keys);
      } catch (thrown) {
        if (thrown instanceof Error) throw thrown;
        // Only the messages are read: both libraries also put the values in what they throw.
        const { errorFields } = thrown as { errorFields?: { name: string[]; errors: string[] }[] };
        for (const { name, errors: messages } of errorFields ?? []) errors[name.join('.')] = messages[0]!;
        if (!errorFields)
          for (const [name, [first]] of Object.entries(thrown as Record<string, Error[]>))
            errors[name] = first!.message;
      }
      return errors;
    },
  };
}
