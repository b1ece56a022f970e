<script setup lang="ts">
import { useRouterPort } from 'agent-panel/vue';
import { ElButton, ElConfigProvider } from 'element-plus';
import chinese from 'element-plus/es/locale/lang/zh-cn';
import { onMounted, ref } from 'vue';
import { INSTRUCTIONS, PAGES, SUGGESTIONS } from './assistant.js';
import { language, t } from './texts.js';

useRouterPort();

// On a phone the panel would cover the page, so it starts closed.
const startsOpen = innerWidth >= 900;
const model = ref<{ name: string | null; actionTools: boolean }>();
onMounted(async () => (model.value = await (await fetch('/api/model')).json()));
</script>

<template>
  <div class="admin">
    <header>
      <span class="brand"><img src="/icon.svg" alt="" width="26" height="26" />{{ t.brand }}</span>
      <nav :aria-label="t.pages">
        <RouterLink v-for="{ path, name } in PAGES" :key="path" :to="path">{{ t[name] }}</RouterLink>
      </nav>
      <a href="/">{{ t.otherDemos }}</a>
      <ElButton class="language">{{ t.otherLanguage }}</ElButton>
    </header>
    <main>
      <ElConfigProvider :locale="language === 'zh' ? chinese : undefined"><RouterView /></ElConfigProvider>
    </main>
    <agent-panel
      endpoint="/v1"
      storage-key="admin"
      layout="docked"
      accept="image/*,.csv,.tsv,.xlsx,.xls,.txt"
      :open="startsOpen"
      :debug="true"
      :heading="t.assistant"
      :instructions="INSTRUCTIONS"
      :action-tools="model?.actionTools || undefined"
      :welcome="model?.name === null ? `${t.welcome} ${t.standIn}` : t.welcome"
      :suggestions="SUGGESTIONS[language]"
    />
  </div>
</template>
