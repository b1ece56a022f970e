// Looks a call up on the page: which action of which target it names, or the answer if it only reads.
import { effectOf, isWrite } from '../port/effect.js';
import type { Action } from '../port/types.js';
import type { CallContext } from './call-context.js';
import type { CallRequest, Correction, Subject } from './call-events.js';
import { STORE_TOOL } from '../targets/check-port.js';
import { actionOf, briefOf, keyOf, maskFor, secretsOf } from '../targets/describe.js';
import { FRONTEND_STORE, inspectTarget, listTargets, showActions } from '../targets/frontend-store.js';
import type { Json } from '../util/json.js';
import { mapTexts } from '../util/secrets.js';
import { choicesOf, labelsOf, shortChinese } from './labels.js';
import { withPortableNames } from '../util/tool-names.js';
import { parseCall } from './parse-call.js';
import type { Ending } from './receipt-events.js';
import { done, refused } from './receipt.js';
import { inputSchema } from '../targets/schema.js';
import type { ExpectedRevisions } from '../targets/shown.js';
import type { Target, Targets } from '../targets/target.js';

/** A call that names something that can run. */
export interface Runnable {
  subject: Subject;
  action: Action;
  target?: Target;
  input: Json;
}

export type Resolved = Runnable | { subject: Subject; input?: Json; ending: Ending };

type Page = Pick<CallContext, 'targets' | 'tools'>;

function traitsOf(action?: Action, target?: Target, input?: Json): Omit<Subject, 'op' | 'name' | 'target'> {
  const effect = effectOf(action);
  const labels = labelsOf(action, target);
  const choices = choicesOf(action, target, input);
  const secrets = target ? secretsOf(target) : [];
  const title = action?.title ?? (action && shortChinese(action.description));
  const words = { title, doneLabel: action?.doneLabel, ...(labels && { labels }), ...(choices && { choices }) };
  return {
    ...(mapTexts(words as Json, maskFor(target)) as typeof words),
    write: isWrite(effect),
    ...((effect === 'view' || effect === 'destroy') && { effect }),
    ...(secrets.length > 0 && { secrets }),
  };
}

export function resolveCall(
  request: CallRequest,
  page: Page,
  revisions: ExpectedRevisions,
  corrections: Correction[],
): Resolved {
  const intent = parseCall(request, corrections);
  const { name } = request;

  if (name !== STORE_TOOL) {
    const action = toolNamed(name, page);
    const subject: Subject = {
      op: 'tool',
      name: action?.name ?? name,
      ...traitsOf(action, undefined, 'input' in intent ? intent.input : undefined),
    };
    if (action && intent.op === 'tool') return { subject, action, input: intent.input };
    if (action && intent.op === 'invalid') {
      return {
        subject,
        ending: { ...refused('invalid_input'), data: { issues: [intent.issue], schema: inputSchema(action) } },
      };
    }
    return { subject, ending: unknownTool(page) };
  }
  if (intent.op === 'list') {
    const answer = listTargets(page.targets.list(), intent.query, intent.offset);
    return { subject: { op: 'list', name: 'list', write: false }, ending: { ...done(), ...answer } };
  }
  if (intent.op !== 'inspect' && intent.op !== 'invoke') {
    const data = { issues: intent.op === 'invalid' ? [intent.issue] : [], schema: FRONTEND_STORE.parameters };
    return { subject: { op: 'tool', name, write: true }, ending: { ...refused('invalid_input'), data } };
  }

  const id = idFor(intent.target, revisions, corrections);
  const target = page.targets.get(id);
  const knownAs = revisions.get(id)?.name ?? id;
  const about = {
    id,
    name: target?.port.name ?? knownAs,
    title: target ? briefOf(target).title : knownAs,
    key: target && keyOf(target),
  };
  if (intent.op === 'inspect') {
    const subject: Subject = { op: 'inspect', name: 'inspect', target: about, write: false };
    return { subject, ending: target ? { ...done(), ...inspectTarget(target, intent) } : targetGone(page.targets, id) };
  }

  const { input } = intent;
  const action = target && actionOf(target, intent.action);
  const subject: Subject = {
    op: 'invoke',
    name: intent.action,
    target: about,
    ...traitsOf(action, target, input),
  };
  if (!target) return { subject, input, ending: targetGone(page.targets, id) };
  if (!action) return { subject, input, ending: { ...refused('unknown_action'), ...showActions(target) } };
  return { subject, action, target, input };
}

/** An AG-UI server knows a tool by its portable name. */
const toolNamed = (name: string, { tools }: Page): Page['tools'][number] | undefined =>
  tools.find((tool) => tool.name === name) ?? tools[withPortableNames(tools).findIndex((tool) => tool.name === name)];

/** A port's name stands for an id only by what the caller was shown, never by what has that name now. */
function idFor(written: string, revisions: ExpectedRevisions, corrections: Correction[]): string {
  const namesakes = [...revisions].filter(([, { name }]) => name === written);
  if (revisions.has(written) || namesakes.length !== 1) return written;
  corrections.push('name-for-id');
  return namesakes[0]![0];
}

export const unknownTool = ({ tools }: Page): Ending => ({
  ...refused('unknown_tool'),
  data: { tools: [STORE_TOOL, ...tools.map(({ name }) => name)] },
});

export function targetGone(targets: Targets, id: string): Ending {
  const live = targets.list();
  // On a crowded page the list is one page long, so ports of the same name come first.
  const isKin = ({ port }: Target): number => Number(id.startsWith(port.name));
  return { ...refused('target_gone'), ...listTargets(live.toSorted((a, b) => isKin(b) - isKin(a))) };
}
