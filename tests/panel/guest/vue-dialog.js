import { createApp, h, ref } from 'vue';
import { offerDialog } from './dialog-tools.js';

/** `model` names the property that opens this library's dialog. */
export function offerVueDialog(Dialog, model) {
  const isOpen = ref(false);
  const props = () => ({ [model]: isOpen.value, [`onUpdate:${model}`]: (open) => (isOpen.value = open) });
  const render = () => h(Dialog, { title: 'Edit', width: 500, ...props() }, () => h('input', { 'aria-label': 'Name' }));
  createApp({ render }).mount(document.body.appendChild(document.createElement('div')));
  offerDialog(() => (isOpen.value = true));
}
