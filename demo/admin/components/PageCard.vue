<script setup lang="ts">
import { ElAlert, ElPagination } from 'element-plus';
import type { pagedList } from '../paged-list.js';
import { PAGE_SIZE } from '../user.js';

const props = defineProps<{ title: string; list: Omit<ReturnType<typeof pagedList>, 'rows'> }>();
const { page, total, loading, loadError, load } = props.list;
</script>

<template>
  <section class="page" :aria-busy="loading">
    <div class="heading">
      <h1>{{ title }}</h1>
      <slot name="actions" />
    </div>
    <ElAlert v-if="loadError" type="error" :title="loadError" :closable="false" />
    <slot />
    <ElPagination
      v-model:current-page="page"
      :total="total"
      :page-size="PAGE_SIZE"
      :pager-count="5"
      layout="total, prev, pager, next"
      @current-change="load"
    />
  </section>
</template>
