// The stand-in, the real server loop with the canvas's reducers, and the real port and store.
import { MemorySaver } from '@langchain/langgraph';
import { expect, it, onTestFinished } from 'vitest';
import { createStandIn } from '../../../demo/stand-in/index.ts';
import { createCanvasPort } from '../../../demo/synth/canvas-port.ts';
import { SUGGESTIONS } from '../../../demo/synth/panel-settings.ts';
import { canvasReducers } from '../../../demo/synth/patch/reducers.ts';
import { createAgent } from '../../../src/server/langgraph/index.ts';
import { remoteAgent } from '../../support/server-loop.js';
import { violations } from '../../support/strict-provider.js';
import { changes, openStore } from './node-synth.js';

function openSynth() {
  const store = openStore();
  const standIn = createStandIn({ pace: 0 });
  const requests = [];
  const handler = createAgent({
    upstream: 'http://model.test/v1',
    fetch: (url, init) => (requests.push(JSON.parse(init.body)), standIn(url, init)),
    authorize: () => 'user',
    checkpointer: new MemorySaver(),
    reducers: { canvas: canvasReducers },
  });
  onTestFinished(() => expect(requests.flatMap(violations)).toEqual([]));
  const client = remoteAgent(
    { fetch: (url, init) => handler(new Request(url, init)) },
    { ports: [createCanvasPort(store)] },
  );
  client.answerAll(true);
  const before = store.patch();
  return {
    ...client,
    store,
    ask: async (words) => (await client.send(words)).text,
    changed: () => changes(before, store.patch()),
  };
}

const TONE = ['+oscillator-2 sine 220', '+oscillator-2 > output'];
const BYPASS = ['+filter-1 > output', '-gain-1 0.8', '-filter-1 > gain-1', '-gain-1 > output'];
const CHAIN = [
  '+oscillator-2 square 330',
  '+filter-2 highpass 1200 1',
  '+oscillator-2 > filter-2',
  '+filter-2 > output',
];
const oscillator = (values) => [`+oscillator-1 ${values}`, '-oscillator-1 sawtooth 110'];
const filter = (values) => [`+filter-1 ${values}`, '-filter-1 lowpass 800 4'];

it.each([
  [SUGGESTIONS[0], TONE],
  [SUGGESTIONS[1], filter('lowpass 2000 12')],
  [SUGGESTIONS[2], BYPASS],
  [SUGGESTIONS[3], ['+oscillator-2 square 330', '+oscillator-2 > filter-1']],
  ['PLEASE ADD A 220HZ OSCILLATOR, THEN PLUG IT INTO THE OUTPUT.', TONE],
  ['Add an oscillator with a frequency of 220 connected to the output', TONE],
  ['add a sine wave at 0.22 kHz and connect to the speakers', TONE],
  ['添加一个 220 Hz 的振荡器，并连接到输出', TONE],
  ['加一个２２０赫兹的振荡器，然后把它接到输出。', TONE],
  ['新建振荡器，频率二百二十，连到输出', TONE],
  [
    'Add a square oscillator at 330 and a high-pass filter at 1.2k, and connect the oscillator to the output through the filter',
    CHAIN,
  ],
  ['添加330Hz方波振荡器和1200Hz高通滤波器，把振荡器连到滤波器，再连到输出', CHAIN],
  [
    'Add two oscillators at 220 and 330 Hz and connect them to the gain',
    ['+oscillator-2 sine 220', '+oscillator-3 sine 330', '+oscillator-2 > gain-1', '+oscillator-3 > gain-1'],
  ],
  ['加两个三角波振荡器', ['+oscillator-2 triangle 440', '+oscillator-3 triangle 440']],
  ['Add a filter with cutoff 500 and resonance 6', ['+filter-2 lowpass 500 6']],
  ['Add a gain of 0.3', ['+gain-2 0.3']],
  ['Set oscillator 1 to 55 Hz and make it a triangle wave', oscillator('triangle 55')],
  ['Tune the 110 Hz oscillator to 165', oscillator('sawtooth 165')],
  ['把1号振荡器改成三角波', oscillator('triangle 110')],
  ['Set the filter frequency to 1,500', filter('lowpass 1500 4')],
  ['把滤波器的截止频率调到 600，共振设为 2', filter('lowpass 600 2')],
  ['Set the volume to 30%', ['+output 0.3', '-output 0.5']],
  ['音量调到百分之三十', ['+output 0.3', '-output 0.5']],
  ['Set gain 1 to 1.5', ['+gain-1 1.5', '-gain-1 0.8']],
  ['Connect the oscillator and the gain', ['+oscillator-1 > gain-1']],
  ['把振荡器和输出连接起来', ['+oscillator-1 > output']],
  ['Disconnect the gain from the output', ['-gain-1 > output']],
  ['Remove the cable between the output and the gain', ['-gain-1 > output']],
  ['断开增益和输出', ['-gain-1 > output']],
  [
    '删除滤波器，把增益和输出断开',
    ['-filter-1 lowpass 800 4', '-oscillator-1 > filter-1', '-filter-1 > gain-1', '-gain-1 > output'],
  ],
  ['Unplug the filter', ['-oscillator-1 > filter-1', '-filter-1 > gain-1']],
  ['删除增益，把滤波器连接到输出', BYPASS],
])('%s', async (words, expected) => {
  const { ask, changed, events } = openSynth();
  expect(await ask(words)).toMatch(/(done\.|已完成。)$/);
  expect(changed()).toEqual(expected);
  expect(events('batch')).toHaveLength(1);
});

it.each([
  ['Do not remove the filter', /did not understand/],
  ['Remove the gain from the filter', /did not understand/],
  ['Raise the cutoff by 100', /did not understand/],
  ['Connect the oscillator to a new highpass filter', /did not understand/],
  ['把振荡器连到一个新的增益', /没有看懂/],
  ['把音量设为 5', /^把输出的音量设为 5：失败/],
  ['把频率提高 100', /没有看懂/],
  ['Connect it to the output', /^Which module do you mean\?$/],
  ['What is on the canvas?', /^- Oscillator 1 \(waveform sawtooth, frequency 110\) → Filter 1\n/],
  ['Set the volume to 50', /failed\. Volume must be a number from 0 to 1\./],
  ['Add an oscillator and connect it to filter 9', /^Add an oscillator: not applied.*There is no module “filter-9”/s],
  ['Add 1000 oscillators', /at most 16 modules/],
])('changes nothing for: %s', async (words, reply) => {
  const { ask, changed, events } = openSynth();
  expect(await ask(words)).toMatch(reply);
  expect([changed(), events('batch')]).toEqual([[], []]);
});

it('does not carry a verb over to words that have their own', async () => {
  const { ask, store } = openSynth();
  expect(await ask('Remove the filter and keep the gain')).toMatch(/did not understand “keep the gain”/);
  expect(store.patch().modules.map(({ id }) => id)).toEqual(['oscillator-1', 'gain-1', 'output']);
});

it('reads the id back from the receipt, and asks where a name fits two modules', async () => {
  const { ask, store, changed } = openSynth();
  for (let count = 0; count < 5; count++)
    store.apply('removeModule', { module: store.apply('addModule', { type: 'oscillator' }).result.id });
  expect(await ask(SUGGESTIONS[0])).toBe('Add Oscillator 7: done.\n\nConnect Oscillator 7 to Output: done.');
  expect(await ask('Remove the oscillator')).toBe('Which do you mean: Oscillator 1 or Oscillator 7?');
  expect(changed()).toEqual(['+oscillator-7 sine 220', '+oscillator-7 > output']);
});

it('takes a batch back when one of its writes fails, and says so', async () => {
  const { ask, store, changed } = openSynth();
  store.storage.refuses = (text) => text.includes('"from":"oscillator-2"');
  expect(await ask(SUGGESTIONS[0])).toBe(
    'Add an oscillator: not applied, because the plan as a whole did not succeed.\n\n' +
      'Connect Oscillator 2 to Output: failed. Not saved: the browser’s storage is full or turned off.',
  );
  expect(changed()).toEqual([]);
});

it('says what remains when the undo of a failed batch fails too', async () => {
  const { ask, store, changed } = openSynth();
  store.storage.refuses = () => store.patch().modules.length > 4;
  expect(await ask(SUGGESTIONS[0])).toMatch(/^Add Oscillator 2: done\.\n\nConnect Oscillator 2 to Output: failed\./);
  expect(changed()).toEqual(['+oscillator-2 sine 220']);
});

it('asks once before it undoes a batch over a later edit, which stays', async () => {
  const { ask, store, changed, agent, events } = openSynth();
  await ask(SUGGESTIONS[0]);
  store.apply('setParameter', { module: 'output', parameter: 'volume', value: 0.9 });
  await agent.undo([events('batch')[0].calls.at(-1)]);
  expect(changed()).toEqual(['+output 0.9', '-output 0.5']);
  expect(events('approval-request')).toHaveLength(1);
});
