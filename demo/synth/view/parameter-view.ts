import { html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { styleMap } from 'lit/directives/style-map.js';
import { labelOf, type Choice, type Range, type Value } from '../patch/modules.js';
import { parseValue } from '../patch/typed-value.js';

export interface Control {
  /** Unique on the page. */
  id: string;
  name: string;
  value: Value;
  /** False if the value was not taken. */
  set(value: Value): boolean;
}

const STEPS = 200;

/** Pitch is heard in ratios, so a slider for hertz is logarithmic. */
function sliderOf({ min, max, unit }: Range) {
  if (!unit) return { min, max, step: max > 2 ? 0.1 : 0.01, position: Number, value: Number };
  return {
    min: 0,
    max: STEPS,
    step: 1,
    position: (value: number) => Math.round((STEPS * Math.log(value / min)) / Math.log(max / min)),
    value: (position: number) => Number((min * (max / min) ** (position / STEPS)).toPrecision(3)),
  };
}

function choiceView({ options }: Choice, { id, name, value, set }: Control): TemplateResult {
  return html`<div class="parameter">
    <label for=${id} class="unseen">${labelOf(name)}</label>
    <select id=${id} @change=${(event: Event) => set((event.target as HTMLSelectElement).value)}>
      ${options.map((option) => html`<option value=${option} .selected=${live(option === value)}>${labelOf(option)}</option>`)}
    </select>
  </div>`;
}

function rangeView(range: Range, { id, name, value, set }: Control): TemplateResult {
  const slider = sliderOf(range);
  const position = slider.position(value as number);
  // Text that was not taken stays to be corrected, until the field is left.
  const mark = (field: HTMLInputElement, taken: boolean): void => void (field.ariaInvalid = taken ? null : 'true');
  function enter({ target }: Event): void {
    const field = target as HTMLInputElement;
    mark(field, set(parseValue(field.value)));
  }
  function leave({ target }: Event): void {
    mark(Object.assign(target as HTMLInputElement, { value: String(value) }), true);
  }

  return html`<div class="parameter">
    <label for=${id}>${labelOf(name)}${range.unit ? ` (${range.unit})` : ''}</label>
    <input id=${id} inputmode="decimal" autocomplete="off" .value=${String(value)} @change=${enter} @blur=${leave} />
    <input
      type="range"
      aria-label=${labelOf(name)}
      aria-valuetext="${value} ${range.unit ?? ''}"
      style=${styleMap({ '--filled': `${(100 * (position - slider.min)) / (slider.max - slider.min)}%` })}
      min=${slider.min}
      max=${slider.max}
      step=${slider.step}
      .value=${live(String(position))}
      @input=${(event: Event) => set(slider.value((event.target as HTMLInputElement).valueAsNumber))}
    />
  </div>`;
}

export const parameterView = (parameter: Range | Choice, control: Control): TemplateResult =>
  'options' in parameter ? choiceView(parameter, control) : rangeView(parameter, control);
