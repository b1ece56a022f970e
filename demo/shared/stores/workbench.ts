import { DEFAULT_FORM } from '../domain/backtest.js';
import type { Fault } from '../domain/faults.js';
import { createApi, type ApiOptions } from './api.js';
import { createCell } from './cell.js';
import { createChartStore } from './chart-store.js';
import { createFormStore } from './form-store.js';
import { createJobsStore, INITIAL_JOBS } from './jobs-store.js';
import { createMarketStore, INITIAL_MARKET, type Memory } from './market-store.js';
import { createSettingsStore, INITIAL_SETTINGS } from './settings-store.js';

export type Workbench = ReturnType<typeof createWorkbench>;

/** Every store, for a host with no framework: the plain page, or Node. Nothing is loaded until asked for. */
export function createWorkbench({ fetch, memory }: { fetch: ApiOptions['fetch']; memory?: Memory }) {
  const cells = {
    faults: createCell<Fault[]>([]),
    market: createCell(INITIAL_MARKET),
    settings: createCell(INITIAL_SETTINGS),
    form: createCell(DEFAULT_FORM),
    jobs: createCell(INITIAL_JOBS),
  };
  const api = createApi({ fetch, faults: cells.faults });
  return {
    cells,
    api,
    chart: createChartStore(
      createMarketStore(cells.market, api, memory),
      createSettingsStore(cells.settings, api, memory),
    ),
    form: createFormStore(cells.form),
    jobs: createJobsStore(cells.jobs, api),
  };
}
