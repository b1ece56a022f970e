import { computed, inject, Injectable, signal } from '@angular/core';
import { createChartStore } from '../../shared/stores/chart-store.js';
import { createMarketStore, INITIAL_MARKET } from '../../shared/stores/market-store.js';
import { createSettingsStore, INITIAL_SETTINGS, saveStatus } from '../../shared/stores/settings-store.js';
import { sessionMemory } from '../../shared/view/session-memory.js';
import { Backend } from './backend.js';
import { cellOf } from './cell.js';

@Injectable({ providedIn: 'root' })
export class ChartStore {
  readonly #api = inject(Backend).api;
  readonly #market = signal(INITIAL_MARKET);
  readonly #settings = signal(INITIAL_SETTINGS);
  readonly #saved = computed(() => this.#settings().saved[this.#market().symbol]?.settings);

  readonly market = this.#market.asReadonly();
  readonly indicators = computed(() => this.#saved()?.indicators ?? []);
  readonly drawings = computed(() => this.#saved()?.drawings ?? []);
  readonly saveStatus = computed(() => saveStatus(this.#settings(), this.#market().symbol));

  /** What the buttons and the port both call. */
  readonly actions = createChartStore(
    createMarketStore(cellOf(this.#market), this.#api, sessionMemory),
    createSettingsStore(cellOf(this.#settings), this.#api, sessionMemory),
  );
}
