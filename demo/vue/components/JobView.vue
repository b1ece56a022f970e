<script setup lang="ts">
import { equityPoints, JOB_STATUS_LABELS, paramsLabel, resultFigures, type Job } from '../../shared/domain/backtest.js';
import { trendOf } from '../../shared/domain/numbers.js';
import { t } from '../../shared/language/translate.js';
import { shownInState } from '../../shared/stores/cell.js';
import { useJobsStore } from '../stores/jobs.js';

defineProps<{ job: Job }>();
const jobs = useJobsStore();
</script>

<template>
  <article class="job" :aria-label="t(`Backtest ${job.id}`)">
    <div class="heading">
      <div>
        <b>{{ paramsLabel(job.params) }}</b>
        <p class="muted">#{{ job.id }} · {{ job.params.from }} {{ t('to') }} {{ job.params.to }}</p>
      </div>
      <span class="status" role="status" :data-status="job.status">{{ JOB_STATUS_LABELS[job.status] }}</span>
    </div>

    <progress v-if="job.status === 'running'" max="100" :value="job.percent" :aria-label="t('Progress')" />
    <template v-else-if="job.status === 'failed'">
      <p class="error">{{ t(job.error) }}</p>
      <button @click="jobs.retry(job.id).catch(shownInState)">{{ t('Run again') }}</button>
    </template>
    <template v-else>
      <svg
        :class="['equity', trendOf(job.result.returnPercent)]"
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        role="img"
        :aria-label="t('Equity curve')"
      >
        <polygon :points="`0,100 ${equityPoints(job.result)} 100,100`" />
        <polyline :points="equityPoints(job.result)" />
      </svg>
      <dl class="figures">
        <div v-for="{ label, value, trend } in resultFigures(job.result)" :key="label">
          <dt>{{ label }}</dt>
          <dd :class="trend">{{ value }}</dd>
        </div>
      </dl>
    </template>
  </article>
</template>
