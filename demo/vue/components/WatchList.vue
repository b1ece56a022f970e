<script setup lang="ts">
import { computed } from 'vue';
import { COMPANIES, SYMBOLS } from '../../shared/domain/market.js';
import { formatPercent, formatPrice, trendOf } from '../../shared/domain/numbers.js';
import { t } from '../../shared/language/translate.js';
import { shownInState } from '../../shared/stores/cell.js';
import { useChartStore } from '../stores/chart.js';

const chart = useChartStore();
const tiles = computed(() => SYMBOLS.map((symbol, index) => ({ symbol, quote: chart.view.quotes[index] })));
</script>

<template>
  <div class="watchlist" role="group" :aria-label="t('Symbol')">
    <button
      v-for="{ symbol, quote } in tiles"
      :key="symbol"
      :aria-pressed="symbol === chart.view.symbol"
      @click="chart.open(symbol).catch(shownInState)"
    >
      <b>{{ symbol }}</b>
      <span>{{ quote && formatPrice(quote.close) }}</span>
      <span class="muted">{{ COMPANIES[symbol] }}</span>
      <span :class="quote && trendOf(quote.changePercent)">{{ quote && formatPercent(quote.changePercent) }}</span>
    </button>
  </div>
</template>
