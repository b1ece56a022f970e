import type { AgentPanel, Card } from 'agent-panel';
import { createTools, jobOfCard, type Page } from '../shared/agent/tools.js';
import type { Workbench } from '../shared/stores/workbench.js';
import { INSTRUCTIONS, NARROW, SUGGESTIONS, WELCOME } from '../shared/view/panel-settings.js';
import { jobView } from './job-view.js';

/** Gives the panel its tools, its words and a card for backtests. The ports announce themselves. */
export function setUpAssistant(panel: AgentPanel, workbench: Workbench, goTo: (page: Page) => void): void {
  // The card follows the page's own subscription, so it shows the job as it is now, also after a reload.
  function backtestCard(card: Card, container: HTMLElement): () => void {
    const shown = new AbortController();
    const view = jobView(workbench.jobs);
    workbench.cells.jobs.watch(({ jobs }) => {
      const job = jobOfCard(jobs, card);
      if (!job) return container.replaceChildren();
      view.show(job);
      if (view.element.parentNode !== container) container.replaceChildren(view.element);
    }, shown.signal);
    return () => shown.abort();
  }

  panel.tools = createTools({ ...workbench, goTo });
  panel.cards = { submitBacktest: backtestCard, retryBacktest: backtestCard };
  panel.instructions = INSTRUCTIONS;
  panel.welcome = WELCOME;
  panel.suggestions = SUGGESTIONS;

  // The same ports and tools, with the loop on the server. Its threads live there, so they get a key of their own.
  if (new URLSearchParams(location.search).get('loop') === 'server') {
    Object.assign(panel, { api: 'ag-ui', endpoint: '/agent', storageKey: 'workbench-server' });
  }

  const narrow = matchMedia(NARROW);
  const fit = (): void => panel.setAttribute('layout', narrow.matches ? 'floating' : 'inline');
  narrow.addEventListener('change', fit);
  fit();
}
