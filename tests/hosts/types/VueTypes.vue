<!-- Compiled with the guide's example. A line marked as an error fails the compilation if it is accepted. -->
<script setup lang="ts">
import { usePort } from 'agent-panel/vue';
import { useTemplateRef } from 'vue';
import * as z from 'zod';

const input = z.object({ days: z.number() });
const description = '';

usePort({
  name: 'chart',
  description,
  inspect: () => ({}),
  actions: {
    inferred: { description, input, run: ({ days }) => days.toFixed() },
    annotated: { description, input: { type: 'object' }, run: ({ days }: { days: number }) => days },
    // @ts-expect-error The schema gives a number.
    wrongType: { description, input, run: ({ days }: { days: string }) => days },
    // @ts-expect-error The schema has no such field.
    wrongField: { description, input, run: ({ weeks }) => weeks },
  },
});

const panel = useTemplateRef('panel');
void panel.value?.send('Hello.');
// @ts-expect-error A message is a string.
void panel.value?.send(1);
</script>

<template>
  <agent-panel
    id="a"
    ref="panel"
    class="wide"
    max-steps="5"
    :temperature="0"
    debug
    @agent-toggle="({ detail }) => detail.open"
  />
  <agent-inspector for="a" closable />
  <!-- @vue-expect-error -->
  <agent-panel layout="sideways" />
  <!-- @vue-expect-error -->
  <agent-panel max-steps="many" />
  <!-- @vue-expect-error -->
  <agent-panel endpiont="/v1" />
  <!-- @vue-expect-error -->
  <agent-panel :tools="[{ name: 'noRun', description }]" />
  <!-- @vue-expect-error -->
  <agent-panel @agent-toggle="({ detail }) => detail.receipt" />
</template>
