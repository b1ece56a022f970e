<script setup lang="ts">
import { usePort } from 'agent-panel/vue';
import { computed, useTemplateRef } from 'vue';
import { createBacktestPort } from '../../shared/agent/backtest-port.js';
import { COMPANIES, SYMBOLS } from '../../shared/domain/market.js';
import { t } from '../../shared/language/translate.js';
import { shownInState } from '../../shared/stores/cell.js';
import FormField from '../components/FormField.vue';
import JobView from '../components/JobView.vue';
import { useFormStore } from '../stores/form.js';
import { useJobsStore } from '../stores/jobs.js';

const form = useFormStore();
const jobs = useJobsStore();
usePort(createBacktestPort(form));

const fields = useTemplateRef('fields');
const symbol = computed({ get: () => form.values.symbol, set: (symbol) => form.setValues({ symbol }) });

function submit() {
  if (form.params) jobs.submit(form.params).catch(shownInState);
  else fields.value?.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
}
</script>

<template>
  <div class="backtest-page">
    <div class="card">
      <div>
        <h1 id="form-title">{{ t('Crossover backtest') }}</h1>
        <p class="muted">
          {{ t('Hold the stock while its fast daily average is above its slow one, and cash otherwise.') }}
        </p>
      </div>
      <form
        ref="fields"
        class="fields"
        aria-labelledby="form-title"
        autocomplete="off"
        novalidate
        @submit.prevent="submit"
      >
        <div class="field wide">
          <label for="symbol">{{ t('Symbol') }}</label>
          <select id="symbol" v-model="symbol">
            <option v-for="each in SYMBOLS" :key="each" :value="each">{{ each }} · {{ COMPANIES[each] }}</option>
          </select>
        </div>
        <FormField name="fastPeriod" :label="t('Fast period')" inputmode="numeric" />
        <FormField name="slowPeriod" :label="t('Slow period')" inputmode="numeric" />
        <FormField name="capital" :label="t('Capital (USD)')" inputmode="decimal" class="wide" />
        <FormField name="from" :label="t('Start date')" type="date" />
        <FormField name="to" :label="t('End date')" type="date" />
        <button class="primary wide">{{ t('Run backtest') }}</button>
      </form>
    </div>

    <section class="card" aria-labelledby="runs-title">
      <h2 id="runs-title">{{ t('Runs') }}</h2>
      <p v-if="jobs.error" class="error" role="alert">{{ jobs.error }}</p>
      <ul v-if="jobs.all.length > 0" class="jobs">
        <li v-for="job in jobs.all" :key="job.id"><JobView :job="job" /></li>
      </ul>
      <p v-else class="muted empty">{{ t('No backtests yet. Run one, or ask the assistant to.') }}</p>
    </section>
  </div>
</template>
