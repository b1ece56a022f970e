// Plays a patch with Web Audio.
import type { Module, Patch } from './patch/modules.js';

/** No sample is ever larger than this, whatever the patch: 12 dB below full scale. */
export const CEILING = 0.25;
/** Leaves room to mix a few oscillators before the ceiling clips them. */
const HEADROOM = 0.5;
/** The time constant of a change, in seconds. A jump would click. */
const GLIDE = 0.015;

interface Voice {
  node: AudioNode;
  /** By the name of the parameter. */
  numbers: Record<string, AudioParam>;
}

function createVoice(context: AudioContext, { type }: Module): Voice {
  if (type === 'oscillator') {
    const node = new OscillatorNode(context);
    node.start();
    return { node, numbers: { frequency: node.frequency } };
  }
  if (type === 'filter') {
    const node = new BiquadFilterNode(context);
    return { node, numbers: { cutoff: node.frequency, resonance: node.Q } };
  }
  const node = new GainNode(context);
  return { node, numbers: { level: node.gain, volume: node.gain } };
}

/** It sounds from the moment that it is made, so make it when the user asks, and close it when they have had enough. */
export class Sound {
  readonly #context = new AudioContext();
  readonly #bus = new GainNode(this.#context, { gain: 0 });
  readonly #voices = new Map<string, Voice>();
  #wiring = '';
  /** Hears just what the speakers get. */
  readonly analyser = new AnalyserNode(this.#context, { fftSize: 16_384, smoothingTimeConstant: 0 });

  constructor() {
    // A wave shaper holds what lies beyond its curve at the curve's ends.
    const limiter = new WaveShaperNode(this.#context, { curve: [-CEILING, CEILING] });
    this.#bus.connect(limiter).connect(this.analyser).connect(this.#context.destination);
    this.#bus.gain.setTargetAtTime(HEADROOM, 0, 4 * GLIDE);
  }

  /** Changes only what differs from the last patch, so that the other modules sound on. */
  play({ modules, cables }: Patch): void {
    for (const [id, { node }] of this.#voices) {
      if (modules.some((module) => module.id === id)) continue;
      if (node instanceof OscillatorNode) node.stop();
      node.disconnect();
      this.#voices.delete(id);
    }
    for (const module of modules) this.#tune(module);

    const wiring = JSON.stringify([[...this.#voices.keys()], cables]);
    if (wiring === this.#wiring) return;
    this.#wiring = wiring;
    for (const { node } of this.#voices.values()) node.disconnect();
    for (const { from, to } of cables) this.#voices.get(from)!.node.connect(this.#voices.get(to)!.node);
    this.#voices.get('output')?.node.connect(this.#bus);
  }

  close(): void {
    void this.#context.close();
  }

  #tune(module: Module): void {
    const known = this.#voices.get(module.id);
    const voice = known ?? createVoice(this.#context, module);
    this.#voices.set(module.id, voice);
    for (const [name, value] of Object.entries(module.parameters)) {
      // A waveform and a filter's mode are both the `type` of their node.
      if (typeof value === 'string') Object.assign(voice.node, { type: value });
      else if (known) voice.numbers[name]!.setTargetAtTime(value, this.#context.currentTime, GLIDE);
      else voice.numbers[name]!.value = value;
    }
  }
}
