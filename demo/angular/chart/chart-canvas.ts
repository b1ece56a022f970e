import { afterRenderEffect, Directive, ElementRef, inject, input, output, type OnDestroy } from '@angular/core';
import type { Line } from '../../shared/domain/chart-settings.js';
import { createChartView, type ChartScene } from '../../shared/view/chart-view.js';

/** Draws the chart in its host element. */
@Directive({ selector: '[appChart]' })
export class ChartCanvas implements OnDestroy {
  #view?: ReturnType<typeof createChartView>;

  readonly scene = input.required<ChartScene>();
  readonly draw = output<Line>();

  constructor() {
    const container = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
    // After rendering, since the chart reads its colours from the page.
    afterRenderEffect(() => {
      this.#view ??= createChartView(container, (line) => this.draw.emit(line));
      this.#view.update(this.scene());
    });
  }

  ngOnDestroy(): void {
    this.#view?.destroy();
  }
}
