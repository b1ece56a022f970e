import 'agent-panel';
import { bootstrapApplication } from '@angular/platform-browser';
import { provideRouter, withHashLocation, type Routes } from '@angular/router';
import { t } from '../shared/language/translate.js';
import { ignoreSecondClicks } from '../shared/view/dom.js';
import { App } from './app.js';
import { BacktestPage } from './backtest/backtest-page.js';
import { ChartPage } from './chart/chart-page.js';

const routes: Routes = [
  { path: 'chart', component: ChartPage },
  { path: 'backtest', component: BacktestPage },
  { path: '**', redirectTo: 'chart' },
];

document.title = t(document.title);
ignoreSecondClicks();
await bootstrapApplication(App, {
  providers: [provideRouter(routes, withHashLocation())],
});
