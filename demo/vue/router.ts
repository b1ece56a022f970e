import { createRouter, createWebHashHistory } from 'vue-router';
import BacktestPage from './pages/BacktestPage.vue';
import ChartPage from './pages/ChartPage.vue';

export const router = createRouter({
  history: createWebHashHistory(),
  routes: [
    { path: '/chart', component: ChartPage },
    { path: '/backtest', component: BacktestPage },
    { path: '/:other(.*)*', redirect: '/chart' },
  ],
});
