<script setup lang="ts">
import { ElButton } from 'element-plus';
import { onUnmounted } from 'vue';
import { sampleFile } from '../sample-file.js';
import { language, t } from '../texts.js';

const file = sampleFile(language);
const url = URL.createObjectURL(file);
onUnmounted(() => URL.revokeObjectURL(url));

/** Writes the message that the user would write after dropping the file on the panel. */
async function attachSample(): Promise<void> {
  const panel = document.querySelector('agent-panel')!;
  panel.open = true;
  panel.session.setDraft({ text: t.importRequest, attachments: await panel.session.readFile(file) });
  panel.focus();
}
</script>

<template>
  <ElButton tag="a" link :href="url" :download="file.name">{{ t.sampleFile }}</ElButton>
  <ElButton @click="attachSample">{{ t.importSample }}</ElButton>
</template>
