<script setup lang="ts">
import { ref } from 'vue';
import { drawingLabel } from '../../shared/domain/chart-settings.js';
import { parseNumber } from '../../shared/domain/numbers.js';
import { t } from '../../shared/language/translate.js';
import { shownInState } from '../../shared/stores/cell.js';
import { useChartStore } from '../stores/chart.js';

const emptyTrend = () => ({ fromTime: '', fromPrice: '', toTime: '', toPrice: '' });

const chart = useChartStore();
const price = ref('');
const trend = ref(emptyTrend());

// A form is emptied after its save, unless the next values have been typed by then.
function addHorizontal() {
  const sent = price.value;
  chart
    .draw({ type: 'horizontal', price: parseNumber(price.value) })
    .then(() => price.value === sent && (price.value = ''), shownInState);
}

function addTrend() {
  const sent = JSON.stringify(trend.value);
  const { fromTime, fromPrice, toTime, toPrice } = trend.value;
  const from = { time: fromTime, price: parseNumber(fromPrice) };
  const to = { time: toTime, price: parseNumber(toPrice) };
  chart
    .draw({ type: 'trend', from, to })
    .then(() => JSON.stringify(trend.value) === sent && (trend.value = emptyTrend()), shownInState);
}
</script>

<template>
  <section aria-labelledby="drawings-title">
    <div class="heading">
      <h2 id="drawings-title">{{ t('Drawings') }}</h2>
      <button class="quiet" :aria-label="t('Clear drawings')" @click="chart.clearDrawings().catch(shownInState)">
        {{ t('Clear') }}
      </button>
    </div>
    <ul v-if="chart.drawings.length > 0">
      <li v-for="drawing in chart.drawings" :key="drawing.id">
        <span>{{ drawingLabel(drawing) }}</span>
        <button
          class="quiet remove"
          :aria-label="t(`Remove ${drawingLabel(drawing)}`)"
          @click="chart.removeDrawing(drawing.id).catch(shownInState)"
        >
          ×
        </button>
      </li>
    </ul>
    <p v-else class="muted">{{ t('No drawings. Pick a tool above the chart, or enter a price.') }}</p>
    <form class="adder" @submit.prevent="addHorizontal">
      <div class="field">
        <label for="line-price">{{ t('Line at price') }}</label>
        <input id="line-price" v-model="price" inputmode="decimal" autocomplete="off" />
      </div>
      <button :aria-label="t('Add line')">{{ t('Add') }}</button>
    </form>
    <details>
      <summary>{{ t('Trend line by dates') }}</summary>
      <form class="fields" @submit.prevent="addTrend">
        <div class="field">
          <label for="from-time">{{ t('From date') }}</label>
          <input id="from-time" v-model="trend.fromTime" type="date" />
        </div>
        <div class="field">
          <label for="from-price">{{ t('From price') }}</label>
          <input id="from-price" v-model="trend.fromPrice" inputmode="decimal" autocomplete="off" />
        </div>
        <div class="field">
          <label for="to-time">{{ t('To date') }}</label>
          <input id="to-time" v-model="trend.toTime" type="date" />
        </div>
        <div class="field">
          <label for="to-price">{{ t('To price') }}</label>
          <input id="to-price" v-model="trend.toPrice" inputmode="decimal" autocomplete="off" />
        </div>
        <button class="wide">{{ t('Add trend line') }}</button>
      </form>
    </details>
  </section>
</template>
