<script setup lang="ts">
import { useTablePort } from 'agent-panel/vue';
import {
  ElButton,
  ElInput,
  ElMessage,
  ElMessageBox,
  ElOption,
  ElSelect,
  ElTable,
  ElTableColumn,
  ElTag,
} from 'element-plus';
import { createApi } from '../api.js';
import ImportButtons from '../components/ImportButtons.vue';
import PageCard from '../components/PageCard.vue';
import UserDialog from '../components/UserDialog.vue';
import { t } from '../texts.js';
import { DEPARTMENTS, ROLES, STATUSES, type User } from '../user.js';
import { createUsersStore, usersTable } from '../users-store.js';

const CHOICES = [
  ['department', DEPARTMENTS],
  ['role', ROLES],
  ['status', STATUSES],
] as const;

const store = createUsersStore(createApi());
const { api, list, filters, sort, search, edit } = store;
const { rows } = list;
void list.load();

const choices = Object.fromEntries(
  CHOICES.map(([name, values]) => [name, Object.fromEntries(values.map((value) => [value, t[value]]))]),
);
useTablePort({ ...usersTable(store), title: t.users, choices });

function sortBy({ prop, order }: { prop: string | null; order: string | null }): void {
  sort.value = prop && order ? { by: prop, order: order === 'ascending' ? 'asc' : 'desc' } : undefined;
  void search();
}

async function remove(user: User): Promise<void> {
  const buttons = { confirmButtonText: t.delete, cancelButtonText: t.cancel };
  if (!(await ElMessageBox.confirm(t.deleteQuestion, user.username, buttons).catch(() => false))) return;
  await api.deleteUser(user).catch((error) => ElMessage.error(error.message));
  await list.load();
}

const userOf = (row: unknown) => row as User;
</script>

<template>
  <PageCard :title="t.users" :list="list">
    <template #actions>
      <ImportButtons />
      <ElButton type="primary" @click="edit()">{{ t.addUser }}</ElButton>
    </template>
    <form class="filters" role="search" @submit.prevent="search">
      <ElInput
        v-model="filters.username"
        :placeholder="t.username"
        :aria-label="t.username"
        clearable
        @clear="search"
      />
      <ElSelect
        v-for="[name, values] in CHOICES"
        :key="name"
        v-model="filters[name]"
        :placeholder="t[name]"
        :aria-label="t[name]"
        value-on-clear=""
        clearable
        @change="search"
      >
        <ElOption v-for="value in values" :key="value" :value="value" :label="t[value]" />
      </ElSelect>
      <ElButton native-type="submit">{{ t.search }}</ElButton>
    </form>
    <ElTable :data="rows" row-key="id" scrollbar-tabindex="0" @sort-change="sortBy">
      <ElTableColumn prop="username" :label="t.username" sortable="custom" min-width="130" />
      <ElTableColumn prop="email" :label="t.email" min-width="190" />
      <ElTableColumn prop="phone" :label="t.phone" min-width="105" />
      <ElTableColumn v-slot="{ row }" prop="department" :label="t.department" sortable="custom" min-width="135">
        {{ t[userOf(row).department] }}
      </ElTableColumn>
      <ElTableColumn v-slot="{ row }" prop="role" :label="t.role" min-width="85">{{
        t[userOf(row).role]
      }}</ElTableColumn>
      <ElTableColumn v-slot="{ row }" prop="status" :label="t.status" min-width="100">
        <ElTag :type="row.status === 'active' ? 'success' : 'info'" disable-transitions>{{
          t[userOf(row).status]
        }}</ElTag>
      </ElTableColumn>
      <ElTableColumn v-slot="{ row }" :label="t.actions" fixed="right" width="125">
        <ElButton link type="primary" @click="edit(userOf(row))">{{ t.edit }}</ElButton>
        <ElButton link type="danger" @click="remove(userOf(row))">{{ t.delete }}</ElButton>
      </ElTableColumn>
    </ElTable>
    <UserDialog :store="store" />
  </PageCard>
</template>
