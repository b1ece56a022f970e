import { Injectable, signal } from '@angular/core';
import type { Fault } from '../../shared/domain/faults.js';
import { createApi } from '../../shared/stores/api.js';
import { cellOf } from './cell.js';

@Injectable({ providedIn: 'root' })
export class Backend {
  readonly #faults = signal<Fault[]>([]);

  readonly faults = this.#faults.asReadonly();
  readonly api = createApi({ fetch, faults: cellOf(this.#faults) });

  toggle(fault: Fault): void {
    this.#faults.update((on) => (on.includes(fault) ? on.filter((other) => other !== fault) : [...on, fault]));
  }
}
