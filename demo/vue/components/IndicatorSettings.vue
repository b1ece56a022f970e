<script setup lang="ts">
import { ref } from 'vue';
import { INDICATOR_NAMES, INDICATOR_TYPES, type IndicatorType } from '../../shared/domain/chart-settings.js';
import { parseNumber } from '../../shared/domain/numbers.js';
import { t } from '../../shared/language/translate.js';
import { shownInState } from '../../shared/stores/cell.js';
import { useChartStore } from '../stores/chart.js';
import IndicatorRow from './IndicatorRow.vue';

const chart = useChartStore();
const type = ref<IndicatorType>('sma');
const period = ref('50');

const add = () => chart.addIndicator({ type: type.value, period: parseNumber(period.value) }).catch(shownInState);
</script>

<template>
  <section aria-labelledby="indicators-title">
    <div class="heading">
      <h2 id="indicators-title">{{ t('Indicators') }}</h2>
      <button class="quiet" :aria-label="t('Reset indicators')" @click="chart.resetIndicators().catch(shownInState)">
        {{ t('Reset') }}
      </button>
    </div>
    <ul v-if="chart.indicators.length > 0">
      <!-- By position, so that a row keeps the focus when its period is saved. -->
      <IndicatorRow v-for="(indicator, index) in chart.indicators" :key="index" :indicator="indicator" />
    </ul>
    <p v-else class="muted">{{ t('No indicators.') }}</p>
    <form class="adder" @submit.prevent="add">
      <div class="field">
        <label for="indicator-type">{{ t('Indicator') }}</label>
        <select id="indicator-type" v-model="type">
          <option v-for="each in INDICATOR_TYPES" :key="each" :value="each">{{ INDICATOR_NAMES[each] }}</option>
        </select>
      </div>
      <div class="field">
        <label for="indicator-period">{{ t('Period') }}</label>
        <input id="indicator-period" v-model="period" inputmode="numeric" autocomplete="off" />
      </div>
      <button :aria-label="t('Add indicator')">{{ t('Add') }}</button>
    </form>
  </section>
</template>
