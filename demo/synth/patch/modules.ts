// What a patch is made of.
import { t } from '../../shared/language/translate.js';

export interface Range {
  min: number;
  max: number;
  initial: number;
  unit?: 'Hz';
}

export interface Choice {
  options: string[];
  initial: string;
}

export const MODULE_TYPES = ['oscillator', 'filter', 'gain', 'output'] as const;
export type ModuleType = (typeof MODULE_TYPES)[number];

export const PARAMETERS: Record<ModuleType, Record<string, Range | Choice>> = {
  oscillator: {
    waveform: { options: ['sine', 'triangle', 'square', 'sawtooth'], initial: 'sine' },
    frequency: { min: 20, max: 8000, initial: 440, unit: 'Hz' },
  },
  filter: {
    mode: { options: ['lowpass', 'highpass', 'bandpass'], initial: 'lowpass' },
    cutoff: { min: 20, max: 16_000, initial: 1000, unit: 'Hz' },
    resonance: { min: 0.1, max: 20, initial: 1 },
  },
  gain: { level: { min: 0, max: 2, initial: 0.5 } },
  output: { volume: { min: 0, max: 1, initial: 0.5 } },
};

export const MAX_MODULES = 16;

export type Value = number | string;

export interface Module {
  /** Such as `filter-2`. There is one output at most, and its id is `output`. */
  id: string;
  type: ModuleType;
  parameters: Record<string, Value>;
}

export interface Cable {
  from: string;
  to: string;
}

/** All that decides the sound. Where the modules lie on the canvas is no part of it. */
export interface Patch {
  modules: Module[];
  cables: Cable[];
  /** How many of each type have been made, which numbers the next one. */
  made: Partial<Record<ModuleType, number>>;
}

export const hasInput = ({ type }: Module): boolean => type !== 'oscillator';
export const hasOutput = ({ type }: Module): boolean => type !== 'output';
export const sameCable = (a: Cable, b: Cable): boolean => a.from === b.from && a.to === b.to;

/** "Filter 2" for `filter-2`, in the page's language. It serves for the names of types and parameters too. */
export const labelOf = (id: string): string => t(id.charAt(0).toUpperCase() + id.slice(1).replace('-', ' '));

export const allowedBy = (parameter: Range | Choice): string =>
  'options' in parameter
    ? `one of ${parameter.options.join(', ')}`
    : `a number from ${parameter.min} to ${parameter.max}${parameter.unit ? ` ${parameter.unit}` : ''}`;

/** Throws unless a module of this type takes this value. */
export function checkParameter(type: ModuleType, name: string, value: Value): void {
  const parameters = PARAMETERS[type];
  if (!Object.hasOwn(parameters, name)) {
    throw new Error(`The ${type} has no ${name}. It has: ${Object.keys(parameters).join(', ')}.`);
  }
  const parameter = parameters[name]!;
  const fits =
    'options' in parameter
      ? parameter.options.some((option) => option === value)
      : typeof value === 'number' && value >= parameter.min && value <= parameter.max;
  if (!fits) throw new Error(`${labelOf(name)} must be ${allowedBy(parameter)}.`);
}
