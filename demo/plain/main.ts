import { PAGES, type Page } from '../shared/agent/tools.js';
import { FAULT_LABELS, FAULTS } from '../shared/domain/faults.js';
import { translateMarkup } from '../shared/language/translate.js';
import { shownInState } from '../shared/stores/cell.js';
import { createWorkbench } from '../shared/stores/workbench.js';
import { element, ignoreSecondClicks } from '../shared/view/dom.js';
import { EXAMPLES } from '../shared/view/examples.js';
import { modelNotice } from '../shared/view/panel-settings.js';
import { sessionMemory } from '../shared/view/session-memory.js';
import { setUpAssistant } from './assistant.js';
import { mountBacktestPage } from './backtest-page.js';
import { mountChartPage } from './chart-page.js';
import { find } from './dom.js';

const ROUTES = { chart: mountChartPage, backtest: mountBacktestPage };

const workbench = createWorkbench({ fetch, memory: sessionMemory });
let current: { page: Page; mounted: AbortController } | undefined;

function route(): void {
  const page = PAGES.find((name) => location.hash === `#/${name}`) ?? 'chart';
  if (page === current?.page) return;
  current?.mounted.abort();
  current = { page, mounted: new AbortController() };
  ROUTES[page](find(document, 'main'), workbench, current.mounted.signal);
  for (const link of document.querySelectorAll<HTMLAnchorElement>('#pages a')) {
    link.ariaCurrent = link.hash === `#/${page}` ? 'page' : null;
  }
}

function showFaultSwitches(group: Element): void {
  const { faults } = workbench.cells;
  for (const fault of FAULTS) {
    const input = element('input', { type: 'checkbox', role: 'switch' });
    input.onchange = () =>
      faults.set(input.checked ? [...faults.get(), fault] : faults.get().filter((on) => on !== fault));
    faults.watch((on) => (input.checked = on.includes(fault)));
    group.append(element('label', { className: 'switch' }, input, FAULT_LABELS[fault]));
  }
}

translateMarkup(document);
ignoreSecondClicks();
addEventListener('hashchange', route);
route();
showFaultSwitches(find(document, '#faults'));
find(document, '#examples').append(
  ...EXAMPLES.map(({ path, label }) => element('a', { href: path, ariaCurrent: path === '/' ? 'page' : null }, label)),
);
setUpAssistant(find(document, 'agent-panel'), workbench, (page) => (location.hash = `#/${page}`));

workbench.chart.open().catch(shownInState);
workbench.jobs.load().catch(shownInState);
const model = await workbench.api.model();
find(document, 'agent-panel').toggleAttribute('action-tools', model.actionTools);
find(document, '#model-notice').textContent = modelNotice(model.name);
