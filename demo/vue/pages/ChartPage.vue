<script setup lang="ts">
import { usePort } from 'agent-panel/vue';
import { storeToRefs } from 'pinia';
import { onMounted, onUnmounted, ref } from 'vue';
import { createChartPort } from '../../shared/agent/chart-port.js';
import type { Line } from '../../shared/domain/chart-settings.js';
import { COMPANIES, TIMEFRAME_LABELS, TIMEFRAMES } from '../../shared/domain/market.js';
import { t } from '../../shared/language/translate.js';
import { shownInState } from '../../shared/stores/cell.js';
import { TOOL_HINTS } from '../../shared/view/chart-view.js';
import ChartCanvas from '../components/ChartCanvas.vue';
import DrawingSettings from '../components/DrawingSettings.vue';
import IndicatorSettings from '../components/IndicatorSettings.vue';
import WatchList from '../components/WatchList.vue';
import { useChartStore } from '../stores/chart.js';

const chart = useChartStore();
usePort(createChartPort(chart));

const { view, indicators, drawings, saveStatus } = storeToRefs(chart);
const tool = ref<Line['type']>();
const toggle = (type: Line['type']) => (tool.value = tool.value === type ? undefined : type);

function draw(line: Line) {
  tool.value = undefined;
  chart.draw(line).catch(shownInState);
}

function cancelOnEscape({ key }: KeyboardEvent) {
  if (key === 'Escape') tool.value = undefined;
}
onMounted(() => addEventListener('keydown', cancelOnEscape));
onUnmounted(() => removeEventListener('keydown', cancelOnEscape));
</script>

<template>
  <div class="chart-page">
    <WatchList />

    <div class="card chart-card">
      <div class="heading">
        <h1>
          {{ view.symbol }} <span class="muted">{{ COMPANIES[view.symbol] }}</span>
        </h1>
        <span class="status" role="status" :aria-label="t('Save status')" :data-status="saveStatus.status">
          {{ saveStatus.message }}
        </span>
      </div>
      <div class="toolbar">
        <div role="group" :aria-label="t('Candle period')">
          <button
            v-for="timeframe in TIMEFRAMES"
            :key="timeframe"
            class="quiet"
            :aria-pressed="timeframe === view.timeframe"
            @click="chart.setTimeframe(timeframe).catch(shownInState)"
          >
            {{ TIMEFRAME_LABELS[timeframe] }}
          </button>
        </div>
        <div role="group" :aria-label="t('Drawing tools')">
          <button class="quiet" :aria-pressed="tool === 'horizontal'" @click="toggle('horizontal')">
            {{ t('Horizontal line') }}
          </button>
          <button class="quiet" :aria-pressed="tool === 'trend'" @click="toggle('trend')">{{ t('Trend line') }}</button>
        </div>
      </div>
      <div class="stage">
        <ChartCanvas :scene="{ ...view, indicators, drawings, tool }" @draw="draw" />
        <p v-if="view.loading" class="card stage-note" role="status">{{ t('Loading candles…') }}</p>
        <p v-if="view.error" class="card stage-note" role="alert">
          <span>{{ view.error }}</span>
          <button @click="chart.open().catch(shownInState)">{{ t('Load again') }}</button>
        </p>
        <p v-if="tool" class="card stage-note hint" role="status">{{ TOOL_HINTS[tool] }}</p>
      </div>
    </div>

    <div class="card settings">
      <IndicatorSettings />
      <DrawingSettings />
    </div>
  </div>
</template>
