import { ChangeDetectionStrategy, Component, computed, inject, signal } from '@angular/core';
import { injectPort } from 'agent-panel/angular';
import { createChartPort } from '../../shared/agent/chart-port.js';
import type { Line } from '../../shared/domain/chart-settings.js';
import { COMPANIES, TIMEFRAME_LABELS, TIMEFRAMES, type Timeframe } from '../../shared/domain/market.js';
import { t } from '../../shared/language/translate.js';
import { shownInState } from '../../shared/stores/cell.js';
import { TOOL_HINTS } from '../../shared/view/chart-view.js';
import { ChartStore } from '../stores/chart-store.js';
import { ChartCanvas } from './chart-canvas.js';
import { DrawingSettings } from './drawing-settings.js';
import { IndicatorSettings } from './indicator-settings.js';
import { WatchList } from './watch-list.js';

@Component({
  selector: 'app-chart-page',
  imports: [ChartCanvas, DrawingSettings, IndicatorSettings, WatchList],
  templateUrl: './chart-page.html',
  host: { class: 'chart-page', '(window:keydown.escape)': 'tool.set(undefined)' },
  changeDetection: ChangeDetectionStrategy.OnPush,
})
export class ChartPage {
  protected readonly t = t;
  protected readonly chart = inject(ChartStore);
  protected readonly tool = signal<Line['type'] | undefined>(undefined);
  protected readonly scene = computed(() => ({
    ...this.chart.market(),
    indicators: this.chart.indicators(),
    drawings: this.chart.drawings(),
    tool: this.tool(),
  }));

  protected readonly companies = COMPANIES;
  protected readonly timeframes = TIMEFRAMES;
  protected readonly timeframeLabels = TIMEFRAME_LABELS;
  protected readonly hints = TOOL_HINTS;

  constructor() {
    injectPort(createChartPort(this.chart.actions));
  }

  protected setTimeframe(timeframe: Timeframe): void {
    this.chart.actions.setTimeframe(timeframe).catch(shownInState);
  }

  protected loadAgain(): void {
    this.chart.actions.open().catch(shownInState);
  }

  protected toggle(type: Line['type']): void {
    this.tool.update((chosen) => (chosen === type ? undefined : type));
  }

  protected draw(line: Line): void {
    this.tool.set(undefined);
    this.chart.actions.draw(line).catch(shownInState);
  }
}
