// The line that says what the model is doing while there is nothing of it to show.
import { html, nothing, type TemplateResult } from 'lit';
import { AsyncDirective, directive } from 'lit/async-directive.js';
import type { EventOf } from '../../agent/events.js';
import type { Activity } from '../../session/state.js';
import { icon } from '../../ui/icons.js';
import { ownWords } from '../strings/own-words.js';
import type { Translate } from '../strings/strings.js';

class Countdown extends AsyncDirective {
  #timer?: ReturnType<typeof setTimeout>;
  #again?: () => void;

  render(retry: EventOf<'retry'>, t: Translate): string {
    const left = retry.at + retry.delay - Date.now();
    this.#again = () => this.setValue(this.render(retry, t));
    clearTimeout(this.#timer);
    if (left <= 0) return t('thinking');
    if (this.isConnected) this.#timer = setTimeout(this.#again, left % 1000 || 1000);
    return t('retrying', { seconds: Math.ceil(left / 1000), cause: ownWords(retry.fault.message, t) });
  }

  protected override disconnected(): void {
    clearTimeout(this.#timer);
  }

  protected override reconnected(): void {
    this.#again?.();
  }
}

const countdown = directive(Countdown);

export function activityView(activity: Activity | undefined, t: Translate): TemplateResult | typeof nothing {
  if (!activity) return nothing;
  const text = activity.type === 'retry' ? countdown(activity, t) : t(activity.type);
  return html`<p class="note activity" part="activity">${icon('spinner')}${text}</p>`;
}
