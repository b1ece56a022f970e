import { ChangeDetectionStrategy, Component, computed, inject } from '@angular/core';
import { COMPANIES, SYMBOLS, type Ticker } from '../../shared/domain/market.js';
import { formatPercent, formatPrice, trendOf } from '../../shared/domain/numbers.js';
import { t } from '../../shared/language/translate.js';
import { shownInState } from '../../shared/stores/cell.js';
import { ChartStore } from '../stores/chart-store.js';

@Component({
  selector: 'app-watch-list',
  template: `
    @for (tile of tiles(); track tile.symbol) {
      <button [aria-pressed]="tile.symbol === chart.market().symbol" (click)="open(tile.symbol)">
        <b>{{ tile.symbol }}</b>
        <span>{{ tile.price }}</span>
        <span class="muted">{{ tile.company }}</span>
        <span [class]="tile.trend">{{ tile.change }}</span>
      </button>
    }
  `,
  host: { class: 'watchlist', role: 'group', '[attr.aria-label]': "t('Symbol')" },
  changeDetection: ChangeDetectionStrategy.OnPush,
})
export class WatchList {
  protected readonly t = t;
  protected readonly chart = inject(ChartStore);
  protected readonly tiles = computed(() =>
    SYMBOLS.map((symbol, index) => {
      const quote = this.chart.market().quotes[index];
      return {
        symbol,
        company: COMPANIES[symbol],
        price: quote && formatPrice(quote.close),
        change: quote && formatPercent(quote.changePercent),
        trend: quote && trendOf(quote.changePercent),
      };
    }),
  );

  protected open(symbol: Ticker): void {
    this.chart.actions.open(symbol).catch(shownInState);
  }
}
