import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MAX_MODULES, MODULE_TYPES } from '../../../demo/synth/patch/modules.ts';
import { MODULE_HEIGHT, MODULE_WIDTH } from '../../../demo/synth/patch/places.ts';
import { canvasReducers } from '../../../demo/synth/patch/reducers.ts';
import { parseValue } from '../../../demo/synth/patch/typed-value.ts';
import { changes, linesOf, memoryStorage, openStore } from './node-synth.js';

const SAMPLE = readFileSync(new URL('../samples/synth-canvas-1.json', import.meta.url), 'utf8');
const STARTER = openStore().patch();

const set = (module, parameter, value) => ['setParameter', { module, parameter, value }];
const connect = (from, to) => ['connect', { from, to }];

function frozen(value) {
  if (typeof value === 'object') Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

describe('the reducers', () => {
  it('number each type by itself, and give no id of a removed module again', () => {
    const { state } = canvasReducers.removeModule(STARTER, { module: 'filter-1' });
    const added = canvasReducers.addModule(state, { type: 'filter', parameters: { cutoff: 500 } });
    expect(added.result).toEqual({ id: 'filter-2' });
    expect(changes(STARTER, added.state)).toEqual([
      '+filter-2 lowpass 500 1',
      '-filter-1 lowpass 800 4',
      '-oscillator-1 > filter-1',
      '-filter-1 > gain-1',
    ]);
  });

  it.each([
    [['addModule', { type: 'output' }], 'Output is on the canvas already.'],
    [['addModule', { type: 'gain', parameters: { frequency: 2 } }], 'The gain has no frequency. It has: level.'],
    [set('oscillator-1', 'frequency', 19), 'Frequency must be a number from 20 to 8000 Hz.'],
    [set('oscillator-1', 'frequency', '220'), 'must be a number'],
    [set('oscillator-1', 'frequency', NaN), 'must be a number'],
    [set('oscillator-1', 'waveform', 'noise'), 'one of sine, triangle, square, sawtooth'],
    [set('output', 'volume', 1.01), 'from 0 to 1'],
    [set('output', 'constructor', 1), 'has no constructor'],
    [set('filter-9', 'cutoff', 100), 'There is no module “filter-9”'],
    [connect('output', 'gain-1'), 'No cable can start at the output.'],
    [connect('gain-1', 'oscillator-1'), 'Oscillator 1 has no input.'],
    [connect('gain-1', 'output'), 'already'],
    [connect('gain-1', 'gain-1'), 'loop'],
    [connect('gain-1', 'filter-1'), 'loop'],
    [['disconnect', { from: 'oscillator-1', to: 'output' }], 'There is no cable from Oscillator 1 to Output.'],
    [['removeModule', { module: 'gain-2' }], 'There is no module'],
  ])('refuse %j', ([name, input], message) => {
    expect(() => canvasReducers[name](STARTER, input)).toThrow(message);
  });
});

describe('the store', () => {
  const id = fc.constantFrom('oscillator-1', 'oscillator-2', 'filter-1', 'filter-2', 'gain-1', 'gain-2', 'output');
  const action = fc.oneof(
    fc.constantFrom(...MODULE_TYPES).map((type) => ['addModule', { type }]),
    fc.tuple(id, fc.constantFrom('frequency', 'cutoff', 'level'), fc.constantFrom(1, 300)).map((all) => set(...all)),
    fc.tuple(fc.constantFrom('connect', 'connect', 'disconnect'), fc.record({ from: id, to: id })),
    id.map((module) => ['removeModule', { module }]),
  );

  it('ends where the reducers alone do, reads back what it stored, and can undo every step', () => {
    const property = fc.property(fc.array(action, { maxLength: 40, size: 'max' }), (actions) => {
      const store = openStore();
      const undos = [];
      let simulated = structuredClone(STARTER);
      for (const [name, input] of actions) {
        let step;
        try {
          step = canvasReducers[name](frozen(simulated), input);
        } catch (error) {
          expect(error).not.toBeInstanceOf(TypeError);
          expect(() => store.apply(name, input)).toThrow(error.message);
          continue;
        }
        const { result, undo } = store.apply(name, input);
        expect(result).toEqual(step.result);
        undos.unshift(undo);
        simulated = step.state;
      }
      expect(store.patch()).toEqual(simulated);
      expect(openStore(store.storage).state.get()).toEqual({ patch: simulated, places: store.state.get().places });
      for (const undo of undos) undo();
      expect(store.patch()).toEqual(STARTER);
    });
    fc.assert(property, { seed: 8, numRuns: 60 });
  });

  it.each([
    [['addModule', { type: 'gain' }]],
    [set('filter-1', 'cutoff', 300)],
    [connect('oscillator-1', 'output')],
    [['disconnect', { from: 'gain-1', to: 'output' }]],
    [['removeModule', { module: 'filter-1' }]],
  ])('keeps a later edit when it undoes %j', (action) => {
    const store = openStore();
    const { places } = store.state.get();
    const { undo } = store.apply(...action);
    store.apply(...set('output', 'volume', 0.9));
    store.move('output', { x: 50, y: 600 });
    undo();
    expect(changes(STARTER, store.patch())).toEqual(['+output 0.9', '-output 0.5']);
    expect(store.state.get().places).toEqual({ ...places, output: { x: 50, y: 600 } });
  });

  it('fails an undo that a later edit has made impossible, and changes nothing', () => {
    const store = openStore();
    const { undo } = store.apply('removeModule', { module: 'filter-1' });
    store.apply('removeModule', { module: 'gain-1' });
    const patch = store.patch();
    expect(undo).toThrow('There is no module “gain-1”');
    expect(store.patch()).toBe(patch);
  });

  it('fails an action, a move and an undo whose write fails', () => {
    const store = openStore();
    const { undo } = store.apply('addModule', { type: 'gain' });
    const before = store.state.get();
    store.storage.refuses = () => true;
    for (const act of [
      () => store.apply(...set('output', 'volume', 1)),
      () => store.move('output', { x: 0, y: 0 }),
      undo,
    ]) {
      expect(act).toThrow('Not saved');
      expect(store.state.get()).toEqual({ ...before, error: expect.stringContaining('Not saved') });
    }
    store.storage.refuses = () => false;
    undo();
    expect(store.state.get().error).toBeUndefined();
  });

  it.each([304, 600, 1000])('fills a canvas %i px wide with modules that are in sight and apart', (width) => {
    const store = openStore(memoryStorage(), width);
    for (let count = 4; count < MAX_MODULES; count++) store.apply('addModule', { type: MODULE_TYPES[count % 3] });
    expect(() => store.apply('addModule', { type: 'gain' })).toThrow('at most 16');
    const places = Object.values(store.state.get().places);
    for (const { x, y } of places) {
      expect(x + MODULE_WIDTH).toBeLessThan(width);
      const over = places.filter(
        (other) => Math.abs(other.x - x) < MODULE_WIDTH && Math.abs(other.y - y) < MODULE_HEIGHT,
      );
      expect(over).toHaveLength(1);
    }
  });
});

describe('the stored canvas', () => {
  it('reads version 1, and writes it as it was', () => {
    const store = openStore(memoryStorage(SAMPLE));
    expect(linesOf(store.patch())).toEqual([
      'oscillator-2 square 330',
      'filter-1 bandpass 990 4',
      'gain-1 1.5',
      'output 0.25',
      'oscillator-2 > filter-1',
      'filter-1 > output',
    ]);
    store.storage.text = '';
    store.move('gain-1', { x: 480, y: 300 });
    expect(JSON.parse(store.storage.text)).toEqual(JSON.parse(SAMPLE));
  });

  it.each([
    ['newer', JSON.stringify({ ...JSON.parse(SAMPLE), version: 2 })],
    ['cut short', SAMPLE.slice(0, 200)],
    ['too loud', SAMPLE.replace('0.25', '25')],
    ['wired to nothing', SAMPLE.replace(/"to": ?"output"/, '"to":"gain-7"')],
  ])('is left alone when it is %s, until the user starts over', (_, text) => {
    const store = openStore(memoryStorage(text));
    expect(() => store.apply('addModule', { type: 'gain' })).toThrow('cannot be read');
    expect(store.storage.text).toBe(text);
    store.startOver();
    expect(JSON.parse(store.storage.text).patch).toEqual(STARTER);
    expect(store.apply('addModule', { type: 'gain' }).result).toEqual({ id: 'gain-2' });
  });
});

it.each([
  [' 220 ', 220],
  ['２２０ Ｈｚ', 220],
  ['1.1 kHz', 1100],
  ['1,200赫兹', 1200],
  ['7%', 0.07],
  ['0。5', 0.5],
  ['0,5', NaN],
  ['%', NaN],
  ['', NaN],
])('reads the typed value "%s" as %d', (typed, value) => expect(parseValue(typed)).toBe(value));
