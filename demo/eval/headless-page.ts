import { createBacktestPort } from '../shared/agent/backtest-port.js';
import { createChartPort } from '../shared/agent/chart-port.js';
import { createTools, type Page } from '../shared/agent/tools.js';
import type { Workbench } from '../shared/stores/workbench.js';

/** The plain page without its DOM: the real ports and tools, on the chart page to begin with. */
export function headlessPage(workbench: Workbench) {
  const mount = (page: Page) =>
    page === 'chart' ? createChartPort(workbench.chart) : createBacktestPort(workbench.form);
  let current: Page = 'chart';
  let port = mount(current);

  /** Each visit mounts a new port, as it does on a real page. */
  function goTo(page: Page): void {
    if (page !== current) port = mount(page);
    current = page;
  }

  return { ports: () => [port], goTo, currentPage: () => current, tools: createTools({ ...workbench, goTo }) };
}
