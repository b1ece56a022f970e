import { defineStore } from 'pinia';
import { markRaw, ref } from 'vue';
import type { Fault } from '../../shared/domain/faults.js';
import { createApi } from '../../shared/stores/api.js';
import { cellOf } from './cell.js';

export const useBackendStore = defineStore('backend', () => {
  const faults = ref<Fault[]>([]);
  return { faults, api: markRaw(createApi({ fetch, faults: cellOf(faults) })) };
});
