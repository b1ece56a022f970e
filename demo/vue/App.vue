<script setup lang="ts">
import { FAULT_LABELS, FAULTS } from '../shared/domain/faults.js';
import { t } from '../shared/language/translate.js';
import { shownInState } from '../shared/stores/cell.js';
import { EXAMPLES } from '../shared/view/examples.js';
import AssistantPane from './components/AssistantPane.vue';
import { useBackendStore } from './stores/backend.js';
import { useChartStore } from './stores/chart.js';
import { useJobsStore } from './stores/jobs.js';

const backend = useBackendStore();

useChartStore().open().catch(shownInState);
useJobsStore().load().catch(shownInState);
</script>

<template>
  <div class="workbench">
    <header class="topbar">
      <span class="brand"><img src="/icon.svg" alt="" width="26" height="26" />{{ t('Workbench') }}</span>
      <nav :aria-label="t('Pages')">
        <RouterLink to="/chart">{{ t('Chart') }}</RouterLink>
        <RouterLink to="/backtest">{{ t('Backtest') }}</RouterLink>
      </nav>
      <nav :aria-label="t('Examples')" class="examples">
        <a v-for="{ path, label } in EXAMPLES" :key="path" :href="path" :aria-current="path === '/vue/' && 'page'">{{
          label
        }}</a>
      </nav>
      <button class="language">{{ t('中文') }}</button>
    </header>

    <main><RouterView /></main>

    <footer class="footer">
      <div class="faults" role="group" aria-labelledby="faults-title">
        <b id="faults-title">{{ t('Try a fault') }}</b>
        <label v-for="fault in FAULTS" :key="fault" class="switch">
          <input v-model="backend.faults" type="checkbox" role="switch" :value="fault" />{{ FAULT_LABELS[fault] }}
        </label>
      </div>
      <p class="muted">
        {{ t('The symbols are fictional and the prices generated. Charts by') }}
        <a href="https://www.tradingview.com/">TradingView</a> Lightweight Charts™.
      </p>
    </footer>

    <AssistantPane />
  </div>
</template>
