<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { indicatorLabel, type Indicator } from '../../shared/domain/chart-settings.js';
import { parseNumber } from '../../shared/domain/numbers.js';
import { t } from '../../shared/language/translate.js';
import { shownInState } from '../../shared/stores/cell.js';
import { useChartStore } from '../stores/chart.js';

const { indicator } = defineProps<{ indicator: Indicator }>();
const chart = useChartStore();
const label = computed(() => indicatorLabel(indicator));
const period = ref('');

const typing = ref(false);

const showSaved = () => typing.value || (period.value = String(indicator.period));
watch(label, showSaved, { immediate: true });

/** Once the save has ended, either way, the field goes back to what is saved, unless the next edit has begun. */
function save() {
  typing.value = false;
  chart.setPeriod(indicator, parseNumber(period.value)).catch(shownInState).then(showSaved);
}

function leave() {
  if (!typing.value) return;
  typing.value = false;
  showSaved();
}
</script>

<template>
  <li class="series">
    <span>{{ label }}</span>
    <input
      v-model="period"
      inputmode="numeric"
      autocomplete="off"
      :aria-label="t(`Period of ${label}`)"
      @input="typing = true"
      @change="save"
      @blur="leave"
    />
    <button
      class="quiet remove"
      :aria-label="t(`Remove ${label}`)"
      @click="chart.removeIndicator(indicator).catch(shownInState)"
    >
      ×
    </button>
  </li>
</template>
