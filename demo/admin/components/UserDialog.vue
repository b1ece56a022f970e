<script setup lang="ts">
import { useFormPort } from 'agent-panel/vue';
import {
  ElButton,
  ElDialog,
  ElForm,
  ElFormItem,
  ElInput,
  ElMessage,
  ElOption,
  ElRadio,
  ElRadioGroup,
  ElSelect,
  ElSwitch,
  type FormInstance,
} from 'element-plus';
import { computed, ref } from 'vue';
import { t } from '../texts.js';
import { DEPARTMENTS, ROLES, userSchema } from '../user.js';
import { userForm, type UsersStore } from '../users-store.js';

const props = defineProps<{ store: UsersStore }>();
const { draft, isEditing, save } = props.store;
const form = ref<FormInstance>();
const saving = ref(false);
const title = computed(() => (draft.value.id ? t.editUser : t.addUser));

useFormPort({ ...userForm(props.store), form, title: () => title.value });

const ruleOf = (name: 'username' | 'email' | 'department') => ({
  required: true,
  message: t[`${name}Rule`],
  validator: (_: unknown, value: unknown) => userSchema.shape[name].safeParse(value).success,
});

async function submit(): Promise<void> {
  if (saving.value) return;
  saving.value = true;
  if (await form.value!.validate().catch(() => false)) {
    await save().then(
      () => ElMessage.success(t.saved),
      (error) => ElMessage.error(error.message),
    );
  }
  saving.value = false;
}
</script>

<template>
  <ElDialog v-model="isEditing" :title="title" class="user-dialog" destroy-on-close>
    <ElForm id="user-form" ref="form" :model="draft" label-position="top" @submit.prevent="submit">
      <ElFormItem prop="username" :label="t.username" :rules="ruleOf('username')"
        ><ElInput v-model="draft.username"
      /></ElFormItem>
      <ElFormItem prop="email" :label="t.email" :rules="ruleOf('email')"><ElInput v-model="draft.email" /></ElFormItem>
      <ElFormItem prop="phone" :label="t.phone"><ElInput v-model="draft.phone" maxlength="20" /></ElFormItem>
      <ElFormItem prop="department" :label="t.department" :rules="ruleOf('department')">
        <ElSelect v-model="draft.department">
          <ElOption v-for="value in DEPARTMENTS" :key="value" :value="value" :label="t[value]" />
        </ElSelect>
      </ElFormItem>
      <ElFormItem prop="role" :label="t.role">
        <ElRadioGroup v-model="draft.role">
          <ElRadio v-for="value in ROLES" :key="value" :value="value">{{ t[value] }}</ElRadio>
        </ElRadioGroup>
      </ElFormItem>
      <ElFormItem prop="status" :label="t.status">
        <ElSwitch v-model="draft.status" active-value="active" inactive-value="disabled" :active-text="t.active" />
      </ElFormItem>
    </ElForm>
    <template #footer>
      <ElButton @click="isEditing = false">{{ t.cancel }}</ElButton>
      <ElButton type="primary" native-type="submit" form="user-form" :loading="saving">{{ t.save }}</ElButton>
    </template>
  </ElDialog>
</template>
