import 'agent-panel';
import { createPinia } from 'pinia';
import { createApp } from 'vue';
import { t } from '../shared/language/translate.js';
import { ignoreSecondClicks } from '../shared/view/dom.js';
import App from './App.vue';
import { router } from './router.js';

document.title = t(document.title);
ignoreSecondClicks();
createApp(App).use(createPinia()).use(router).mount('#app');
