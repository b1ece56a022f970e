import { defineStore } from 'pinia';
import { computed, shallowRef } from 'vue';
import { createJobsStore, INITIAL_JOBS } from '../../shared/stores/jobs-store.js';
import { useBackendStore } from './backend.js';
import { cellOf } from './cell.js';

export const useJobsStore = defineStore('jobs', () => {
  const runs = shallowRef(INITIAL_JOBS);

  return {
    runs,
    all: computed(() => runs.value.jobs),
    error: computed(() => runs.value.error),
    ...createJobsStore(cellOf(runs), useBackendStore().api),
  };
});
