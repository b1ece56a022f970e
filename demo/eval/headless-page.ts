import { targetsOf } from '../../src/testing/test-page.js';
import { createBacktestPort } from '../shared/agent/backtest-port.js';
import { createChartPort } from '../shared/agent/chart-port.js';
import { createTools, type Page } from '../shared/agent/tools.js';
import type { Workbench } from '../shared/stores/workbench.js';

/** The plain page without its DOM: the real ports and tools, on the chart page to begin with. */
export function headlessPage(workbench: Workbench) {
  const ports = { chart: createChartPort(workbench.chart), backtest: createBacktestPort(workbench.form) };
  let current: Page = 'chart';
  const targets = targetsOf(() => [ports[current]]);

  function goTo(page: Page): void {
    current = page;
    // Retires the old page's target now, as leaving a real page does.
    targets.list();
  }

  return { targets, goTo, currentPage: () => current, tools: createTools({ ...workbench, goTo }) };
}
