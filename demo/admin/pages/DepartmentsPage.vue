<script setup lang="ts">
import { useTablePort } from 'agent-panel/vue';
import { ElTable, ElTableColumn } from 'element-plus';
import { createApi } from '../api.js';
import PageCard from '../components/PageCard.vue';
import { pagedList } from '../paged-list.js';
import { t, type Text } from '../texts.js';

const list = pagedList(() =>
  createApi()
    .departments()
    .then((rows) => ({ rows, total: rows.length })),
);
const { rows, loading, loadError } = list;
void list.load();

useTablePort({
  name: 'departments',
  description: 'Users by department.',
  title: t.departments,
  rows,
  loading,
  loadError,
});
</script>

<template>
  <PageCard :title="t.departments" :list="list">
    <ElTable :data="rows" scrollbar-tabindex="0">
      <ElTableColumn v-slot="{ row }" prop="id" :label="t.department">{{ t[row.id as Text] }}</ElTableColumn>
      <ElTableColumn prop="users" :label="t.users" />
      <ElTableColumn prop="admins" :label="t.admins" />
      <ElTableColumn prop="disabled" :label="t.disabled" />
    </ElTable>
  </PageCard>
</template>
