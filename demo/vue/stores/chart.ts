import { defineStore } from 'pinia';
import { computed, shallowRef } from 'vue';
import { createChartStore } from '../../shared/stores/chart-store.js';
import { createMarketStore, INITIAL_MARKET } from '../../shared/stores/market-store.js';
import { createSettingsStore, INITIAL_SETTINGS, saveStatus } from '../../shared/stores/settings-store.js';
import { sessionMemory } from '../../shared/view/session-memory.js';
import { useBackendStore } from './backend.js';
import { cellOf } from './cell.js';

export const useChartStore = defineStore('chart', () => {
  const { api } = useBackendStore();
  // Shallow, since the state is replaced whole and holds a thousand candles.
  const view = shallowRef(INITIAL_MARKET);
  const saves = shallowRef(INITIAL_SETTINGS);
  const saved = computed(() => saves.value.saved[view.value.symbol]?.settings);

  return {
    view,
    saves,
    indicators: computed(() => saved.value?.indicators ?? []),
    drawings: computed(() => saved.value?.drawings ?? []),
    saveStatus: computed(() => saveStatus(saves.value, view.value.symbol)),
    // The actions, which the buttons and the port both call.
    ...createChartStore(
      createMarketStore(cellOf(view), api, sessionMemory),
      createSettingsStore(cellOf(saves), api, sessionMemory),
    ),
  };
});
