import { briefOf, read } from './describe.js';
import { planDigest, type Planned, type PlanOptions } from './digest-plan.js';
import type { JsonObject } from '../util/json.js';
import {
  actionChanges,
  schemasIn,
  shownActionsOf,
  shownTargetOf,
  type Parts,
  type ShownPage,
  type ShownTarget,
  type ShownTargets,
} from './shown.js';
import type { Target } from './target.js';
import { fitTokens, tokensOf } from '../util/tokens.js';

export const DIGEST_TOKENS = 2000;
/** A plan counts the parts of an entry, and not the punctuation between them. */
const SLACK = 1.05;

/** What has changed on the page since the model last saw it. */
export type Digest = {
  /** New targets, and the changed fields of known ones. */
  targets?: JsonObject[];
  gone?: string[];
  /** Targets whose state has changed, where the new one did not fit. */
  stale?: string[];
  /** Targets on the page that the model has not been shown. */
  omitted?: number;
};

export interface DigestOptions extends PlanOptions {
  shown: ShownPage;
}

/** The planned parts of a target, and those that the model has seen, which must not go out of date unsaid. */
const partsOf = (
  { target, parts }: Planned,
  known: ShownTarget | undefined,
  { actionTools = [] }: PlanOptions,
): Parts => ({
  brief: parts?.brief ?? (known?.brief ? briefOf(target) : undefined),
  reading: parts?.reading ?? (known?.state ? read(target) : undefined),
  actions: parts?.actions ?? (known?.actions ? shownActionsOf(target, actionTools) : undefined),
});

/** Tells the model what is new about `targets`. `shownTargets` is what it will then have seen. */
export function makeDigest(targets: Target[], options: DigestOptions): { digest: Digest; shownTargets: ShownTargets } {
  const { shown, budget } = options;
  const live = new Set(targets.map(({ id }) => id));
  const gone = [...shown.targets.keys()].filter((id) => !live.has(id));
  const shownTargets: ShownTargets = Object.fromEntries(gone.map((id) => [id, null]));
  const schemas = new Set(shown.schemas);
  const entries: JsonObject[] = [];
  const stale: string[] = [];
  let room = budget * SLACK;
  let omitted = 0;

  for (const planned of planDigest(targets, options)) {
    const { id, name } = planned.brief;
    const known = shown.targets.get(id);
    const { brief, reading, actions } = partsOf(planned, known, options);
    const shownTarget = shownTargetOf(name, { brief, reading, actions });

    const news: JsonObject = brief && shownTarget.brief !== known?.brief ? { ...brief } : {};
    const changes = actions && actionChanges(name, actions, known?.actions ?? {}, schemas);
    if (changes) news.actions = changes;
    // The state comes last, so that a provider's cache still holds the actions in the page's next thread.
    if (reading && shownTarget.state !== known?.state)
      news.state = fitTokens(reading.state, planned.stateRoom ?? room / 2);

    const entry = { id, ...news };
    if (!Object.keys(news).length) {
      // A revision can move while the state stays the same, and then there is nothing to tell.
      if (reading && shownTarget.revision !== known?.revision) shownTargets[id] = shownTarget;
    } else if (tokensOf(entry) <= room) {
      room -= tokensOf(entry);
      entries.push(entry);
      shownTargets[id] = shownTarget;
      for (const schema of schemasIn(shownTarget)) schemas.add(schema);
    } else if (known?.state && 'state' in news) {
      stale.push(id);
      shownTargets[id] = { name, state: '' };
    }
    if (!known && !shownTargets[id]) omitted++;
  }

  const digest: Digest = {
    ...((entries.length > 0 || shown.omitted === undefined) && { targets: entries }),
    ...(gone.length > 0 && { gone }),
    ...(stale.length > 0 && { stale }),
    ...(omitted !== (shown.omitted ?? 0) && { omitted }),
  };
  return { digest, shownTargets };
}
