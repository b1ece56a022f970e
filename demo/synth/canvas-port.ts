import { definePort, type Call, type Preview, type Reducer } from 'agent-panel/port';
import * as z from 'zod';
import { t, translated } from '../shared/language/translate.js';
import { allowedBy, labelOf, MAX_MODULES, MODULE_TYPES, PARAMETERS } from './patch/modules.js';
import { canvasReducers, type ActionName, type InputOf } from './patch/reducers.js';
import { UNREADABLE, type SynthStore } from './store.js';

const CATALOGUE = MODULE_TYPES.map((type) => {
  const parameters = Object.entries(PARAMETERS[type]).map(([name, parameter]) => `${name} is ${allowedBy(parameter)}`);
  return `${type}: ${parameters.join('; ')}.`;
}).join(' ');

const id = z.string().describe('The id of a module.');
const value = z.union([z.number(), z.string()]);
const cable = z.object({ from: id, to: id });
const cableLine = ({ from, to }: z.infer<typeof cable>): string => `${labelOf(from)} → ${labelOf(to)}`;

export function createCanvasPort(store: SynthStore) {
  const patch = () => store.state.get().patch;

  /** What every action has in common. */
  const through = <Name extends ActionName>(name: Name) => ({
    doneLabel: t('Saved'),
    available: () => !store.state.get().unreadable || t(UNREADABLE),
    run(input: InputOf<Name>, call: Call) {
      const { result, undo } = store.apply(name, input);
      call.undo(undo);
      return result;
    },
  });

  /** A reducer throws if its action is impossible, and then nobody is asked. The question names the modules already. */
  function tryOut<Name extends ActionName>(name: Name, input: InputOf<Name>): Preview {
    (canvasReducers[name] as Reducer)(patch(), input);
    return { values: {} };
  }

  return definePort({
    name: 'canvas',
    title: t('Patch'),
    description: 'The patch of a modular synthesizer. What has a path of cables to the output is heard.',
    labels: translated({
      modules: 'Modules',
      module: 'Module',
      cables: 'Cables',
      type: 'Type',
      parameters: 'Parameters',
      parameter: 'Parameter',
      value: 'Value',
      from: 'From',
      to: 'To',
      ...Object.fromEntries(
        Object.values(PARAMETERS)
          .flatMap(Object.keys)
          .map((name) => [name, labelOf(name)]),
      ),
    }),
    // Without the places, so that moving a module is no conflict.
    revision: () => JSON.stringify(patch()),
    // Exactly the reducers' state, since the server simulates on it.
    inspect: patch,
    actions: {
      addModule: {
        title: t('Add a module'),
        description: `Add a module, and get its id. At most ${MAX_MODULES}, with one output. ${CATALOGUE}`,
        input: z.object({ type: z.enum(MODULE_TYPES), parameters: z.record(z.string(), value).optional() }),
        summary: (_, result) => labelOf((result as { id: string }).id),
        ...through('addModule'),
      },
      setParameter: {
        title: t('Set a parameter'),
        description: 'Set one parameter of a module, within the limits that addModule lists.',
        input: z.object({ module: id, parameter: z.string(), value }),
        summary: ({ module, parameter, value }) =>
          `${labelOf(module)} · ${labelOf(parameter)}: ${typeof value === 'string' ? labelOf(value) : value}`,
        ...through('setParameter'),
      },
      connect: {
        title: t('Connect'),
        description: 'Add a cable. None starts at the output, ends at an oscillator or makes a loop. Inputs are mixed.',
        input: cable,
        summary: cableLine,
        ...through('connect'),
      },
      disconnect: {
        title: t('Disconnect'),
        description: 'Remove a cable.',
        input: cable,
        effect: 'destroy',
        preview: (input) => tryOut('disconnect', input),
        confirm: ({ from, to }) => t(`Disconnect ${labelOf(from)} from ${labelOf(to)}?`),
        summary: cableLine,
        ...through('disconnect'),
      },
      removeModule: {
        title: t('Remove a module'),
        description: 'Remove a module with its cables.',
        input: z.object({ module: id }),
        effect: 'destroy',
        preview: (input) => tryOut('removeModule', input),
        summary: ({ module }) => labelOf(module),
        confirm: ({ module }) => t(`Remove ${labelOf(module)} and its cables?`),
        ...through('removeModule'),
      },
    },
  });
}
