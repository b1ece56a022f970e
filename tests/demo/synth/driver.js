// How the tests see /synth/: by role and label, in the browser's storage, and by listening.
import { expect, onTestFinished } from 'vitest';
import { violations } from '../../support/strict-provider.js';
import { panelOf } from '../browser.js';
import { startDemo } from '../demo-server.js';
import { startProvider } from '../provider.js';

/** Runs in the page. Puts an analyser of the test's own beside whatever is connected to the speakers. */
function tapSpeakers() {
  const { connect } = AudioNode.prototype;
  AudioNode.prototype.connect = function (target) {
    if (target instanceof AudioDestinationNode) {
      connect.call(this, (window.tap = new AnalyserNode(this.context, { fftSize: 32_768 })));
    }
    return connect.call(this, target);
  };
}

/** Runs in the page. The pitch comes from the time between upward zero crossings, so it suits plain tones. */
function listen() {
  const { tap } = window;
  if (tap?.context.state !== 'running') return null;
  const samples = new Float32Array(tap.fftSize);
  tap.getFloatTimeDomainData(samples);
  const rises = [...samples.keys()].filter((at) => samples[at - 1] < 0 && samples[at] >= 0);
  return {
    hertz: Math.round(((rises.length - 1) * tap.context.sampleRate) / (rises.at(-1) - rises[0])),
    peak: Number(Math.max(...samples.map(Math.abs)).toFixed(3)),
  };
}

/** One demo server, whose provider the tests can watch, and a function that opens the page in a fresh profile. */
export async function startSynth(openPage) {
  const provider = await startProvider();
  const demo = await startDemo({ OPENAI_BASE_URL: provider.url, OPENAI_MODEL: 'test-model' });

  async function open(options) {
    provider.requests.length = 0;
    onTestFinished(() => expect(provider.requests.flatMap(violations)).toEqual([]));
    const page = await openPage(`${demo.url}/icon.svg`, options);
    await page.addInitScript(tapSpeakers);
    /** The body of each request to /agent. */
    const runs = [];
    page.on('request', (request) => request.url().endsWith('/agent') && runs.push(request.postDataJSON()));
    await page.goto(`${demo.url}/synth/`);

    const main = page.getByRole('main');
    const button = (name) => main.getByRole('button', { name, exact: true });
    const module = (name) => main.getByRole('group', { name, exact: true });
    const field = (name, label) => module(name).getByRole('textbox', { name: label });
    const labels = (name) =>
      main
        .getByRole('button', { name })
        .evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel.replace(/^\w+ /, '')));
    await module('Output').waitFor();

    return {
      page,
      provider,
      runs,
      button,
      module,
      field,
      panel: panelOf(page),
      sound: page.getByRole('switch', { name: 'Sound' }),
      problem: () => main.getByRole('alert').innerText(),
      heard: () => page.evaluate(listen),
      stored: () => page.evaluate(() => localStorage.getItem('synth-canvas')),
      /** The modules and then the cables, as the page names them. */
      shown: async () => [...(await labels(/^Move /)), ...(await labels(/^Disconnect /))],
      audit: async () => (await (await fetch(`${demo.url}/agent?threadId=${runs[0].threadId}`)).json()).calls,
      async enter(name, label, text) {
        await field(name, label).fill(text);
        await page.keyboard.press('Enter');
      },
    };
  }
  return { open, stop: () => (provider.stop(), demo.stop()) };
}

export const STARTER = [
  'Oscillator 1',
  'Filter 1',
  'Gain 1',
  'Output',
  'Oscillator 1 from Filter 1',
  'Filter 1 from Gain 1',
  'Gain 1 from Output',
];
