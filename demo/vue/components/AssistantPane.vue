<script setup lang="ts">
import type { Card, CardRenderer } from 'agent-panel';
import { onMounted, onUnmounted, ref, shallowReactive } from 'vue';
import { useRouter } from 'vue-router';
import { createTools } from '../../shared/agent/tools.js';
import { t } from '../../shared/language/translate.js';
import { INSTRUCTIONS, modelNotice, NARROW, SUGGESTIONS, WELCOME } from '../../shared/view/panel-settings.js';
import { useBackendStore } from '../stores/backend.js';
import { useChartStore } from '../stores/chart.js';
import { useJobsStore } from '../stores/jobs.js';
import BacktestCard from './BacktestCard.vue';

const router = useRouter();
const { api } = useBackendStore();
const tools = createTools({
  api,
  chart: useChartStore(),
  jobs: useJobsStore(),
  goTo: (page) => router.push(`/${page}`),
});

// The panel lends an element for each card, and a Teleport fills it.
const shownCards = shallowReactive(new Map<HTMLElement, Card>());
const showCard: CardRenderer = (card, container) => {
  shownCards.set(container, card);
  return () => shownCards.delete(container);
};
const cards = { submitBacktest: showCard, retryBacktest: showCard };

const screen = matchMedia(NARROW);
const narrow = ref(screen.matches);
screen.onchange = ({ matches }) => (narrow.value = matches);
onUnmounted(() => (screen.onchange = null));

const model = ref<Awaited<ReturnType<typeof api.model>>>();
onMounted(async () => (model.value = await api.model()));
</script>

<template>
  <aside class="assistant" :aria-label="t('Assistant')">
    <agent-panel
      endpoint="/v1"
      :action-tools="model?.actionTools || undefined"
      storage-key="workbench"
      :heading="t('Assistant')"
      :debug="true"
      :layout="narrow ? 'floating' : 'inline'"
      :instructions="INSTRUCTIONS"
      :welcome="WELCOME"
      :suggestions="SUGGESTIONS"
      :tools="tools"
      :cards="cards"
    />
    <p class="muted">{{ model && modelNotice(model.name) }}</p>
    <Teleport v-for="[container, card] in shownCards" :key="card.id" :to="container">
      <BacktestCard :card="card" />
    </Teleport>
  </aside>
</template>
