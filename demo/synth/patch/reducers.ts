// Every change to a patch. The page's store and the server's simulation both call these, so they cannot disagree.
import type { Reducers } from 'agent-panel/port';
import {
  checkParameter,
  hasInput,
  hasOutput,
  labelOf,
  MAX_MODULES,
  PARAMETERS,
  sameCable,
  type Cable,
  type Module,
  type ModuleType,
  type Patch,
  type Value,
} from './modules.js';

function moduleOf({ modules }: Patch, id: string): Module {
  const module = modules.find((each) => each.id === id);
  if (!module) throw new Error(`There is no module “${id}” on the canvas.`);
  return module;
}

/** Whether the signal of `from` gets to `to`. */
function reaches({ cables }: Patch, from: string, to: string): boolean {
  const reached = new Set([from]);
  for (const id of reached) for (const cable of cables) if (cable.from === id) reached.add(cable.to);
  return reached.has(to);
}

/** Puts a module into a patch under the id that it has. Throws if it does not fit. */
export function withModule(patch: Patch, module: Module): Patch {
  const { id, type } = module;
  if (patch.modules.length >= MAX_MODULES) throw new Error(`The canvas holds at most ${MAX_MODULES} modules.`);
  if (patch.modules.some((other) => other.id === id)) throw new Error(`${labelOf(id)} is on the canvas already.`);
  const initial = Object.entries(PARAMETERS[type]).map(([name, { initial }]) => [name, initial]);
  const parameters: Module['parameters'] = { ...Object.fromEntries(initial), ...module.parameters };
  for (const [name, value] of Object.entries(parameters)) checkParameter(type, name, value);
  return { ...patch, modules: [...patch.modules, { id, type, parameters }] };
}

export const canvasReducers = {
  addModule(patch: Patch, { type, parameters = {} }: { type: ModuleType; parameters?: Module['parameters'] }) {
    const number = (patch.made[type] ?? 0) + 1;
    const id = type === 'output' ? type : `${type}-${number}`;
    const state = withModule({ ...patch, made: { ...patch.made, [type]: number } }, { id, type, parameters });
    return { state, result: { id } };
  },

  setParameter(patch: Patch, { module: id, parameter, value }: { module: string; parameter: string; value: Value }) {
    const module = moduleOf(patch, id);
    checkParameter(module.type, parameter, value);
    const changed = { ...module, parameters: { ...module.parameters, [parameter]: value } };
    return { state: { ...patch, modules: patch.modules.map((each) => (each === module ? changed : each)) } };
  },

  connect(patch: Patch, { from, to }: Cable) {
    if (!hasOutput(moduleOf(patch, from))) throw new Error('No cable can start at the output.');
    if (!hasInput(moduleOf(patch, to))) throw new Error(`${labelOf(to)} has no input.`);
    if (patch.cables.some((cable) => sameCable(cable, { from, to }))) {
      throw new Error(`${labelOf(from)} is connected to ${labelOf(to)} already.`);
    }
    if (reaches(patch, to, from)) throw new Error(`A cable from ${labelOf(from)} to ${labelOf(to)} would make a loop.`);
    return { state: { ...patch, cables: [...patch.cables, { from, to }] } };
  },

  disconnect(patch: Patch, { from, to }: Cable) {
    const cables = patch.cables.filter((cable) => !sameCable(cable, { from, to }));
    if (cables.length === patch.cables.length) {
      throw new Error(`There is no cable from ${labelOf(from)} to ${labelOf(to)}.`);
    }
    return { state: { ...patch, cables } };
  },

  removeModule(patch: Patch, { module: id }: { module: string }) {
    const module = moduleOf(patch, id);
    const modules = patch.modules.filter((each) => each !== module);
    return { state: { ...patch, modules, cables: patch.cables.filter(({ from, to }) => from !== id && to !== id) } };
  },
} satisfies Reducers<Patch>;

export type ActionName = keyof typeof canvasReducers;
export type InputOf<Name extends ActionName> = Parameters<(typeof canvasReducers)[Name]>[1];
