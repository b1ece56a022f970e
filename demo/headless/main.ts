import { createSession, type CallPart, type Part } from 'agent-panel/headless';
import { createChartPort } from '../shared/agent/chart-port.js';
import { shownInState } from '../shared/stores/cell.js';
import { createWorkbench } from '../shared/stores/workbench.js';
import { createChartView } from '../shared/view/chart-view.js';
import { element } from '../shared/view/dom.js';

const { chart, cells } = createWorkbench({ fetch });
const session = createSession({ endpoint: '/v1', ports: [createChartPort(chart)] });
const messages = document.querySelector('#messages')!;
const input = document.querySelector('input')!;
const stop = document.querySelector<HTMLElement>('#stop')!;

const button = (label: string, onclick: () => unknown) => element('button', { onclick }, label);

function callView({ id, subject, status, reason, question, undoable }: CallPart): HTMLElement {
  const card = element('div', { className: 'call' }, element('b', {}, subject.title ?? subject.name), status);
  if (reason) card.append(element('p', {}, reason));
  if (undoable) card.append(button('Undo', () => session.undo(id)));
  if (question) {
    const answer = (label: string, approved: boolean) => button(label, () => session.answer(question.id, approved));
    card.append(element('p', {}, question.question ?? 'Go ahead?'), answer('Approve', true), answer('Decline', false));
  }
  return card;
}

function partView(part: Part, role: string): HTMLElement {
  if (part.type === 'call') return callView(part);
  if (part.type === 'text') return element('p', { className: role }, part.text);
  return element('p', { className: 'error' }, (part.type === 'end' && part.error?.message) || '');
}

// A part keeps its identity until it changes, so only what has changed is drawn again.
let drawn: Part[] = [];
session.subscribe(() => {
  const { state } = session;
  const rows = state.messages.flatMap(({ role, parts }) => parts.map((part) => ({ part, role })));
  rows.forEach(({ part, role }, index) => {
    if (index >= drawn.length) messages.append(partView(part, role));
    else if (part !== drawn[index]) messages.children[index]!.replaceWith(partView(part, role));
  });
  while (messages.children.length > rows.length) messages.lastElementChild!.remove();
  drawn = rows.map(({ part }) => part);
  messages.scrollTop = messages.scrollHeight;
  stop.hidden = !state.busy;
  if (input.value !== state.draft.text) input.value = state.draft.text;
});

input.oninput = () => session.setDraft({ text: input.value });
stop.onclick = () => session.stop();
input.form!.onsubmit = (event) => {
  event.preventDefault();
  void session.send(input.value);
  session.setDraft({ text: '' });
};

const view = createChartView(document.querySelector('.chart')!, () => {});
function showChart(): void {
  const market = cells.market.get();
  view.update({ indicators: [], drawings: [], ...market, ...cells.settings.get().saved[market.symbol]?.settings });
}
for (const cell of [cells.market, cells.settings]) cell.watch(showChart);
chart.open().catch(shownInState);
