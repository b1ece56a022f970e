// The modules and their cables.
import { html, nothing, svg, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { styleMap } from 'lit/directives/style-map.js';
import { t } from '../../shared/language/translate.js';
import { hasInput, hasOutput, labelOf, PARAMETERS, type Cable, type Module } from '../patch/modules.js';
import { MARGIN, MODULE_HEIGHT, MODULE_WIDTH, type Places, type Point } from '../patch/places.js';
import type { Canvas } from '../patch/stored.js';
import type { End, Hands, LooseCable } from './hands.js';
import { parameterView } from './parameter-view.js';

/** From a module's top to the middle of its jacks, as in the style sheet. */
const JACK_HEIGHT = 20;

const keyOf = ({ from, to }: Cable): string => `${from} ${to}`;
/** The class that gives a module's colour to its cables too. */
const colourOf = (id: string): string => `type-${id.split('-')[0]}`;

function jackAt(places: Places, id: string, end: End): Point {
  const { x, y } = places[id]!;
  return { x: end === 'from' ? x + MODULE_WIDTH : x, y: y + JACK_HEIGHT };
}

/** Keeps to the gaps between modules where it can, since a cable is lost behind them. */
function curve(from: Point, to: Point): string {
  const drop = to.y - from.y;
  if (to.x >= from.x || drop < MODULE_HEIGHT) {
    const turn = Math.max(from.x, to.x - 2 * MARGIN);
    const reach = Math.max(from.x - to.x, 1.5 * MARGIN);
    return `M${from.x},${from.y} H${turn} C${turn + reach},${from.y} ${to.x - reach},${to.y} ${to.x},${to.y}`;
  }
  // Back to a module further down. The longer the cable, the wider it swings, so that two do not run as one.
  const bend = MARGIN / 2;
  const right = from.x + bend + Math.min(drop / MARGIN, 2 * MARGIN);
  const [left, across] = [to.x - MARGIN, to.y - JACK_HEIGHT - bend];
  return (
    `M${from.x},${from.y} Q${right},${from.y} ${right},${from.y + MARGIN} V${across - bend} q0,${bend} ${-bend},${bend} ` +
    `H${left + bend} q${-bend},0 ${-bend},${bend} Q${left},${to.y} ${to.x},${to.y}`
  );
}

function cableView(cable: Cable, places: Places, hands: Hands): TemplateResult {
  const path = curve(jackAt(places, cable.from, 'from'), jackAt(places, cable.to, 'to'));
  return svg`<g class="cable ${colourOf(cable.from)}" @click=${() => hands.unplug(cable)}>
    <title>${t('Click to disconnect')}</title><path class="reach" d=${path} /><path d=${path} />
  </g>`;
}

function looseView({ module, end, tip }: LooseCable, places: Places): TemplateResult | typeof nothing {
  if (!tip || !places[module]) return nothing;
  const jack = jackAt(places, module, end);
  return svg`<path class="loose ${colourOf(module)}" d=${end === 'from' ? curve(jack, tip) : curve(tip, jack)} />`;
}

function jackView(jack: LooseCable, { cables }: Canvas['patch'], hands: Hands): TemplateResult {
  const loose = hands.loose.get();
  const plugged = cables.some((cable) => cable[jack.end] === jack.module);
  const inviting = loose && loose.end !== jack.end && loose.module !== jack.module;
  return html`<button
    class="jack ${jack.end} ${plugged ? 'plugged' : ''} ${inviting ? 'inviting' : ''}"
    aria-label=${t(`Cable ${jack.end} ${labelOf(jack.module)}`)}
    aria-pressed=${loose?.module === jack.module && loose.end === jack.end}
    @pointerdown=${(event: PointerEvent) => hands.dragCable(event, jack)}
    @click=${() => hands.pressJack(jack)}
  ></button>`;
}

function moduleView(module: Module, { patch, places }: Canvas, hands: Hands): TemplateResult {
  const { id, type, parameters } = module;
  const { x, y } = places[id]!;
  return html`<div
    class="card module ${colourOf(id)}"
    role="group"
    aria-label=${labelOf(id)}
    data-id=${id}
    style=${styleMap({ left: `${x}px`, top: `${y}px`, width: `${MODULE_WIDTH}px` })}
  >
    <div class="module-head">
      ${hasInput(module) ? jackView({ module: id, end: 'to' }, patch, hands) : nothing}
      <button
        class="handle"
        aria-label=${t(`Move ${labelOf(id)}`)}
        aria-describedby="board-help"
        @pointerdown=${(event: PointerEvent) => hands.dragModule(event, id)}
        @keydown=${(event: KeyboardEvent) => hands.keyOnModule(event, id)}
      >
        ${labelOf(id)}
      </button>
      <button class="quiet remove" aria-label=${t(`Remove ${labelOf(id)}`)} @click=${() => hands.remove(id)}>×</button>
      ${hasOutput(module) ? jackView({ module: id, end: 'from' }, patch, hands) : nothing}
    </div>
    ${Object.entries(PARAMETERS[type]).map(([name, parameter]) =>
      parameterView(parameter, {
        id: `${id}-${name}`,
        name,
        value: parameters[name]!,
        set: (value) => hands.apply('setParameter', { module: id, parameter: name, value }),
      }),
    )}
  </div>`;
}

export function boardView(canvas: Canvas, hands: Hands): TemplateResult {
  const { patch, places } = canvas;
  const loose = hands.loose.get();
  const reach = (axis: keyof Point): number => Math.max(0, ...Object.values(places).map((place) => place[axis]));
  return html`<svg
      class="cables"
      aria-hidden="true"
      width=${reach('x') + MODULE_WIDTH + MARGIN}
      height=${reach('y') + MODULE_HEIGHT + MARGIN}
    >
      ${repeat(patch.cables, keyOf, (cable) => cableView(cable, places, hands))} ${loose && looseView(loose, places)}
    </svg>
    ${repeat(
      patch.modules,
      ({ id }) => id,
      (module) => moduleView(module, canvas, hands),
    )}
    ${patch.modules.length ? nothing : html`<p class="muted blank">${t('Add a module above, or ask the assistant to.')}</p>`}`;
}

/** The same cables as a list, where a keyboard or a finger can get at them. */
export function cableListView(cables: Cable[], hands: Hands): TemplateResult {
  const item = (cable: Cable): TemplateResult => {
    const [from, to] = [labelOf(cable.from), labelOf(cable.to)];
    return html`<li class=${colourOf(cable.from)}>
      ${from} → ${to}
      <button class="quiet remove" aria-label=${t(`Disconnect ${from} from ${to}`)} @click=${() => hands.unplug(cable)}>
        ×
      </button>
    </li>`;
  };
  return cables.length
    ? html`<ul>
        ${repeat(cables, keyOf, item)}
      </ul>`
    : html`<p class="muted">${t('None, so nothing is heard.')}</p>`;
}
