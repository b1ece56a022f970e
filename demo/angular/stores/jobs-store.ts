import { computed, inject, Injectable, signal } from '@angular/core';
import { createJobsStore, INITIAL_JOBS } from '../../shared/stores/jobs-store.js';
import { Backend } from './backend.js';
import { cellOf } from './cell.js';

@Injectable({ providedIn: 'root' })
export class JobsStore {
  readonly #state = signal(INITIAL_JOBS);

  readonly all = computed(() => this.#state().jobs);
  readonly error = computed(() => this.#state().error);
  readonly actions = createJobsStore(cellOf(this.#state), inject(Backend).api);
}
