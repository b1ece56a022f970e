// What the synthesizer gives its <agent-panel>.
import { t } from '../shared/language/translate.js';

export const INSTRUCTIONS =
  'You work in a small modular synthesizer. Build and change its patch, and answer briefly in the language of the ' +
  'user. You cannot turn the sound on: the user does that with the Sound switch.';

export const WELCOME = t('I try each plan on a copy of your patch first. It is then applied whole, or not at all.');

export const SUGGESTIONS = [
  'Add an oscillator at 220 Hz and connect it to the output',
  'Set the cutoff to 2 kHz and the resonance to 12',
  'Remove the gain and connect the filter to the output',
  '添加一个 330 Hz 的方波振荡器，并连接到滤波器',
].map(t);
