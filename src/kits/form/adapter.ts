import type { JsonSchema } from '../../port/types.js';
import type { FieldErrors, Values } from '../records.js';

/** One field, as it is on the screen now. */
export interface Field {
  /** A path for a nested field: `address.city`. */
  name: string;
  value: unknown;
  label?: string;
  /** The kind of value, as JSON Schema. */
  schema?: JsonSchema;
  /** Each value that may be chosen, with its label. */
  choices?: [value: unknown, label: string | undefined][];
  /** It takes a list of its choices. */
  multiple?: boolean;
  /** For the model. */
  hint?: string;
  required?: boolean;
  readOnly?: boolean;
  secret?: boolean;
}

/** One kind of form, such as a native one or a component library's. */
export interface FormAdapter {
  fields(): Field[];
  /** The whole record that the form edits, with its `id` and whatever else has no field. */
  values?(): Values;
  /** What the form sends besides its fields. Only the `submit` handler gets it. */
  hidden?(): Values;
  /** Changes a field as the user would. */
  set(name: string, value: unknown): unknown;
  /** Checks the named fields by the form's own rules, and shows the user what is wrong. */
  validate?(names: string[]): FieldErrors | Promise<FieldErrors>;
  /** False while the form is not on the screen. */
  shown?(): boolean;
  /** Which record the form holds, where it has no `id`. */
  key?(): string;
  /** The values that the page was served with. */
  defaults?(): Values;
}

/** The JSON Schema of a field's value, with what the model needs to choose one. */
export function schemaOf(
  { label, schema, choices = [], multiple, hint, required }: Field,
  given?: JsonSchema,
): JsonSchema {
  const named = choices.filter(([value, text]) => text && text !== `${value}`).map((choice) => choice.join('='));
  const choice = choices.length ? { enum: choices.map(([value]) => value) } : {};
  return {
    ...given,
    ...schema,
    ...(multiple ? { type: 'array', items: choice } : choice),
    description:
      [label, required && 'required', hint, given?.description, ...named].filter(Boolean).join('; ') || undefined,
  };
}
