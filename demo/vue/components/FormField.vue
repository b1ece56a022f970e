<script setup lang="ts">
import { computed, useId } from 'vue';
import type { Field } from '../../shared/domain/backtest.js';
import { useFormStore } from '../stores/form.js';

const {
  name,
  type = 'text',
  inputmode = undefined,
} = defineProps<{
  name: Field;
  label: string;
  type?: 'text' | 'date';
  inputmode?: 'numeric' | 'decimal';
}>();
const form = useFormStore();
const id = useId();

// Typing calls the action that the agent calls.
const value = computed({ get: () => form.values[name], set: (typed) => form.setValues({ [name]: typed }) });
</script>

<template>
  <div class="field">
    <label :for="id">{{ label }}</label>
    <input
      :id="id"
      v-model="value"
      :type="type"
      :inputmode="inputmode"
      :aria-invalid="name in form.errors"
      :aria-describedby="`${id}-error`"
    />
    <p :id="`${id}-error`" class="error" aria-live="polite">{{ form.errors[name] }}</p>
  </div>
</template>
