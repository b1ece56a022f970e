import { ChangeDetectionStrategy, Component, inject } from '@angular/core';
import { RouterLink, RouterLinkActive, RouterOutlet } from '@angular/router';
import { FAULT_LABELS, FAULTS } from '../shared/domain/faults.js';
import { t } from '../shared/language/translate.js';
import { shownInState } from '../shared/stores/cell.js';
import { EXAMPLES } from '../shared/view/examples.js';
import { Assistant } from './assistant/assistant.js';
import { Backend } from './stores/backend.js';
import { ChartStore } from './stores/chart-store.js';
import { JobsStore } from './stores/jobs-store.js';

@Component({
  selector: 'app-root',
  imports: [Assistant, RouterLink, RouterLinkActive, RouterOutlet],
  templateUrl: './app.html',
  host: { class: 'workbench' },
  changeDetection: ChangeDetectionStrategy.OnPush,
})
export class App {
  protected readonly t = t;
  protected readonly backend = inject(Backend);
  protected readonly examples = EXAMPLES;
  protected readonly faults = FAULTS;
  protected readonly faultLabels = FAULT_LABELS;

  constructor() {
    inject(ChartStore).actions.open().catch(shownInState);
    inject(JobsStore).actions.load().catch(shownInState);
  }
}
