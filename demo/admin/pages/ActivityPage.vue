<script setup lang="ts">
import { useTablePort } from 'agent-panel/vue';
import { ElTable, ElTableColumn } from 'element-plus';
import { createApi } from '../api.js';
import PageCard from '../components/PageCard.vue';
import { pagedList } from '../paged-list.js';
import { language, t, type Text } from '../texts.js';

const list = pagedList(createApi().activity);
const { rows } = list;
void list.load();

useTablePort({ name: 'activity', description: 'Changes to users, newest first.', title: t.activity, ...list });
</script>

<template>
  <PageCard :title="t.activity" :list="list">
    <ElTable :data="rows" scrollbar-tabindex="0">
      <ElTableColumn v-slot="{ row }" prop="time" :label="t.time">{{
        new Date(row.time).toLocaleString(language)
      }}</ElTableColumn>
      <ElTableColumn v-slot="{ row }" prop="action" :label="t.action">{{ t[row.action as Text] }}</ElTableColumn>
      <ElTableColumn prop="username" :label="t.username" />
    </ElTable>
  </PageCard>
</template>
