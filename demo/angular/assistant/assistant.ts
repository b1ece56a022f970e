import {
  ApplicationRef,
  ChangeDetectionStrategy,
  Component,
  createComponent,
  CUSTOM_ELEMENTS_SCHEMA,
  inject,
  inputBinding,
  resource,
} from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import { Router } from '@angular/router';
import type { CardRenderer } from 'agent-panel';
import { injectTools } from 'agent-panel/angular';
import { fromEvent, map } from 'rxjs';
import { createTools } from '../../shared/agent/tools.js';
import { t } from '../../shared/language/translate.js';
import { INSTRUCTIONS, modelNotice, NARROW, SUGGESTIONS, WELCOME } from '../../shared/view/panel-settings.js';
import { Backend } from '../stores/backend.js';
import { ChartStore } from '../stores/chart-store.js';
import { JobsStore } from '../stores/jobs-store.js';
import { BacktestCard } from './backtest-card.js';

@Component({
  selector: 'aside[appAssistant]',
  schemas: [CUSTOM_ELEMENTS_SCHEMA],
  template: `
    <agent-panel
      endpoint="/v1"
      storage-key="workbench"
      [heading]="t('Assistant')"
      debug
      [layout]="narrow() ? 'floating' : 'inline'"
      [instructions]="instructions"
      [welcome]="welcome"
      [suggestions]="suggestions"
      [actionTools]="model.hasValue() && model.value().actionTools"
      [tools]="tools"
      [cards]="cards"
    />
    <p class="muted">{{ model.hasValue() ? modelNotice(model.value().name) : '' }}</p>
  `,
  changeDetection: ChangeDetectionStrategy.OnPush,
})
export class Assistant {
  readonly #api = inject(Backend).api;
  readonly #router = inject(Router);
  readonly #app = inject(ApplicationRef);
  readonly #screen = matchMedia(NARROW);

  protected readonly t = t;
  protected readonly instructions = INSTRUCTIONS;
  protected readonly welcome = WELCOME;
  protected readonly suggestions = SUGGESTIONS;
  protected readonly modelNotice = modelNotice;
  protected readonly model = resource({ loader: () => this.#api.model() });
  protected readonly narrow = toSignal(fromEvent(this.#screen, 'change').pipe(map(() => this.#screen.matches)), {
    initialValue: this.#screen.matches,
  });

  protected readonly tools = injectTools(
    createTools({
      api: this.#api,
      chart: inject(ChartStore).actions,
      jobs: inject(JobsStore).actions,
      goTo: (page) => this.#router.navigate([page]),
    }),
  );

  // The panel lends an element for each card, and a component moves into it.
  readonly #showCard: CardRenderer = (card, container) => {
    const bindings = [inputBinding('card', () => card)];
    const view = createComponent(BacktestCard, { environmentInjector: this.#app.injector, bindings });
    this.#app.attachView(view.hostView);
    container.append(view.location.nativeElement);
    return () => view.destroy();
  };
  protected readonly cards = { submitBacktest: this.#showCard, retryBacktest: this.#showCard };
}
