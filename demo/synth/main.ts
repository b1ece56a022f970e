import { registerPort } from 'agent-panel/port';
import { translateMarkup } from '../shared/language/translate.js';
import { element, ignoreSecondClicks } from '../shared/view/dom.js';
import { EXAMPLES } from '../shared/view/examples.js';
import { modelNotice, NARROW } from '../shared/view/panel-settings.js';
import { createCanvasPort } from './canvas-port.js';
import { INSTRUCTIONS, SUGGESTIONS, WELCOME } from './panel-settings.js';
import { STORAGE_KEY } from './patch/stored.js';
import { Sound } from './sound.js';
import { createSynthStore } from './store.js';
import { byId, showCanvas } from './view/canvas-page.js';
import { runScope } from './view/scope.js';

const store = createSynthStore({
  // Where storage is turned off, merely naming it throws. That must fail an action, and not the page.
  storage: { getItem: (key) => localStorage.getItem(key), setItem: (key, text) => localStorage.setItem(key, text) },
  width: () => byId('board').clientWidth,
});

function soundUntil(signal: AbortSignal): void {
  const sound = new Sound();
  store.state.watch(({ patch }) => sound.play(patch), signal);
  signal.addEventListener('abort', runScope(sound.analyser, document.querySelector('polyline')!, byId('reading')));
  signal.addEventListener('abort', () => sound.close());
}

function setUpSound(power: HTMLInputElement): void {
  let playing: AbortController | undefined;
  power.onchange = () => {
    playing?.abort();
    if (power.checked) soundUntil((playing = new AbortController()).signal);
  };
}

function setUpAssistant(panel: HTMLElement): void {
  Object.assign(panel, { instructions: INSTRUCTIONS, welcome: WELCOME, suggestions: SUGGESTIONS });
  const narrow = matchMedia(NARROW);
  const fit = (): void => panel.setAttribute('layout', narrow.matches ? 'floating' : 'inline');
  narrow.addEventListener('change', fit);
  fit();
}

translateMarkup(document);
ignoreSecondClicks();
showCanvas(store);
registerPort(byId('board'), createCanvasPort(store));
addEventListener('storage', ({ key }) => (key ?? STORAGE_KEY) === STORAGE_KEY && store.reload());
setUpSound(byId('power') as HTMLInputElement);
setUpAssistant(document.querySelector('agent-panel')!);
byId('examples').append(
  ...EXAMPLES.map(({ path, label }) =>
    element('a', { href: path, ariaCurrent: path === '/synth/' ? 'page' : null }, label),
  ),
);
const model = await (await fetch('/api/model')).json();
document.querySelector('agent-panel')!.toggleAttribute('action-tools', model.actionTools);
byId('model-notice').textContent = modelNotice(model.name);
