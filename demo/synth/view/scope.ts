// Draws the signal that goes to the speakers.
import { t } from '../../shared/language/translate.js';
import { CEILING } from '../sound.js';

/** The seconds that the scope is wide. */
const SWEEP = 0.03;
/** The scope's viewBox is this wide, and reaches from -1 to 1. */
const POINTS = 480;
const SILENCE = 1e-4;
/** The least peak that fills the scope. Below it the trace shrinks with the sound. */
const FULL_HEIGHT = CEILING / 4;

/** Starts at the steepest rise through zero, so that a steady tone stands still. */
function traceOf(samples: Float32Array, length: number, peak: number): string {
  const from = samples.length - 3 * length;
  let [start, steepest] = [from, 0];
  for (let at = from; at < samples.length - length; at++) {
    const rise = samples[at]! - samples[at - 1]!;
    if (samples[at - 1]! < 0 && samples[at]! >= 0 && rise > steepest) [start, steepest] = [at, rise];
  }
  const scale = -1 / Math.max(peak, FULL_HEIGHT);
  const heightAt = (x: number): number => samples[start + Math.floor((x / POINTS) * (length - 1))]! * scale;
  return Array.from({ length: POINTS + 1 }, (_, x) => `${x},${heightAt(x).toFixed(3)}`).join(' ');
}

/** The frequency of the strongest partial. A parabola through three bins finds it between them. */
function strongest(analyser: AnalyserNode): number {
  const bins = new Float32Array(analyser.frequencyBinCount);
  analyser.getFloatFrequencyData(bins);
  const top = bins.reduce((best, level, index) => (level > bins[best]! ? index : best), 1);
  const [below, level, above] = [bins[top - 1]!, bins[top]!, bins[top + 1]!];
  const offset = (below - above) / (2 * (below - 2 * level + above)) || 0;
  return ((top + offset) * analyser.context.sampleRate) / analyser.fftSize;
}

/** Keeps `line` and `reading` up to date until the result is called. */
export function runScope(analyser: AnalyserNode, line: SVGPolylineElement, reading: HTMLElement): () => void {
  const samples = new Float32Array(analyser.fftSize);
  const length = Math.min(Math.round(SWEEP * analyser.context.sampleRate), samples.length / 4);
  const show = (points: string, text: string): void => {
    line.setAttribute('points', points);
    reading.textContent = text;
  };

  function draw(): void {
    analyser.getFloatTimeDomainData(samples);
    const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
    const level = Math.round(20 * Math.log10(peak));
    show(
      traceOf(samples, length, peak),
      peak < SILENCE ? t('Silent') : `${Math.round(strongest(analyser))} Hz · ${level} dB`,
    );
  }

  const timer = setInterval(draw, matchMedia('(prefers-reduced-motion: reduce)').matches ? 500 : 50);
  return () => {
    clearInterval(timer);
    show(`0,0 ${POINTS},0`, t('Off'));
  };
}
