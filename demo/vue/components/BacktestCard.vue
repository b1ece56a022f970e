<script setup lang="ts">
import type { Card } from 'agent-panel';
import { computed } from 'vue';
import { jobOfCard } from '../../shared/agent/tools.js';
import { useJobsStore } from '../stores/jobs.js';
import JobView from './JobView.vue';

const { card } = defineProps<{ card: Card }>();
const jobs = useJobsStore();
// The card follows the page's own store, so it shows the job as it is now, also after a reload.
const job = computed(() => jobOfCard(jobs.all, card));
</script>

<template>
  <JobView v-if="job" :job="job" />
</template>
