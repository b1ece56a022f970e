<script setup lang="ts">
import { onBeforeUnmount, onMounted, useTemplateRef, watchEffect } from 'vue';
import type { Line } from '../../shared/domain/chart-settings.js';
import { createChartView, type ChartScene } from '../../shared/view/chart-view.js';

const { scene } = defineProps<{ scene: ChartScene }>();
const emit = defineEmits<{ draw: [line: Line] }>();
const container = useTemplateRef('container');

onMounted(() => {
  const view = createChartView(container.value!, (line) => emit('draw', line));
  watchEffect(() => view.update(scene));
  onBeforeUnmount(view.destroy);
});
</script>

<template>
  <div ref="container" class="chart" />
</template>
