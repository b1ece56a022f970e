import 'agent-panel';
import 'element-plus/dist/index.css';
import 'element-plus/theme-chalk/dark/css-vars.css';
import './admin.css';
import { createApp } from 'vue';
import { createRouter, createWebHashHistory } from 'vue-router';
import * as z from 'zod';
import App from './App.vue';
import { PAGES } from './assistant.js';
import activity from './pages/ActivityPage.vue';
import departments from './pages/DepartmentsPage.vue';
import users from './pages/UsersPage.vue';
import { t, type Text } from './texts.js';

// A row that an import leaves out is explained in the words of the form.
z.config({ customError: ({ path }) => t[`${String(path?.[0])}Rule` as Text] });

const components = { users, departments, activity };
const router = createRouter({
  history: createWebHashHistory(),
  routes: [
    ...PAGES.map(({ path, name, description }) => ({
      path,
      component: components[name],
      meta: { title: t[name], description },
    })),
    { path: '/:other(.*)*', redirect: '/users' },
  ],
});

const dark = matchMedia('(prefers-color-scheme: dark)');
dark.onchange = () => document.documentElement.classList.toggle('dark', dark.matches);
document.documentElement.classList.toggle('dark', dark.matches);

createApp(App).use(router).mount('#app');
