import type { Session } from '../../session/session.js';
import type { PanelOptions } from '../options.js';
import type { Translate } from '../strings/strings.js';

/** What a row of the transcript needs from the panel around it. */
export interface RowContext {
  t: Translate;
  session: Session;
  panel: PanelOptions;
  /** Runs `act` and puts the caret back in the composer. */
  thenCompose(act: () => unknown): void;
}
