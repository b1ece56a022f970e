// Plans a trim of a window that is full. It loads when a thread first needs one.
import { makeDigest } from '../targets/digest.js';
import { ShownPage } from '../targets/shown.js';
import { MODEL_LIMIT } from '../util/fit.js';
import { tokensOf } from '../util/tokens.js';
import { giveWay } from '../util/waiting.js';
import type { Budget, TrimEvent } from './events.js';
import type { ExchangeOptions } from './exchange.js';
import { digestBudget, focusOf, questionIn, updatesWithin, type RequestSources } from './prepare-request.js';
import { summarise } from './summarise.js';
import { applyTrim, droppedBy, summaryIn, type TrimPlan } from './trim.js';
import { alternating, tokensIn, type Entry } from './window-entry.js';

const SUMMARY_TOKENS = 800;
/** A trim frees more than it must, so that the prefix then stays the same for many steps. */
const REFILL = 0.6;
const LEAST_RESULT = 250;

interface Room {
  /** For the messages, less what the summary and the digest will take. */
  tokens: number;
  /** What the digest will take. It gives way before the last step does. */
  digest: number;
  messages: number;
}

/** Makes room, with a summary if the model gives one. False if there was nothing to take out. */
export async function makeRoom(
  why: TrimEvent['why'],
  budget: Budget,
  options: ExchangeOptions & RequestSources,
): Promise<boolean> {
  const { window, thread, targets, settings, signal } = options;
  // Measuring a long thread and planning its trim would together be one long task.
  await giveWay();
  signal.throwIfAborted();
  const { limit, instructions, tools } = budget;
  const { entries, updates } = window.sync();
  // A message that cannot fit even alone must not cost the thread its history.
  if (instructions + tools + (questionIn(entries)?.with(undefined).tokens ?? 0) > limit) return false;

  const length = Math.min(SUMMARY_TOKENS, Math.floor(limit / 10));
  const room = digestBudget(limit);
  const { actionTools } = window;
  const full = makeDigest(targets.list(), {
    shown: new ShownPage(),
    budget: room,
    focus: focusOf(entries),
    actionTools,
  });
  const digest = tokensOf(full.digest);
  const reserved = instructions + tools + length + digest + tokensOf(updatesWithin(updates, room));
  const plan = planTrim(entries, { tokens: limit - reserved, digest, messages: settings.maxMessages ?? Infinity });
  const dropped = droppedBy(entries, plan.from);
  // With nothing to drop, a trim still cuts results and the first message, and sheds old digests.
  if (!dropped.length && (why === 'messages' || entries.length < 2)) return false;

  // The summary's request is built in a task of its own, for the same reason.
  await giveWay();
  signal.throwIfAborted();
  const summary = await summarise({ dropped, earlier: summaryIn(entries), limit, length }, options);
  signal.throwIfAborted();
  thread.append({ type: 'trim', why, ...plan, dropped: dropped.length, summary });
  return true;
}

/** Keeps the newest whole steps that fit. The last is given up only if it cannot fit even with its results cut. */
function planTrim(entries: readonly Entry[], room: Room): TrimPlan {
  const firstLimit = Math.max(LEAST_RESULT, Math.floor(room.tokens / 4));
  const fits = (plan: Omit<TrimPlan, 'firstLimit'>, tokens: number, messages = Infinity): boolean => {
    const kept = alternating(applyTrim(entries, { ...plan, firstLimit, summary: '' }));
    return tokensIn(kept) <= tokens && kept.length <= messages;
  };

  // A step's messages share an index, so no cut parts a call from its result.
  const cuts = [...new Set(entries.map(({ index }) => index))];
  let low = 0;
  let high = cuts.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (fits({ from: cuts[middle]! }, room.tokens * REFILL, Math.ceil(room.messages * REFILL))) high = middle;
    else low = middle + 1;
  }
  const from = cuts[low] ?? 0;
  if (fits({ from }, room.tokens)) return { from, firstLimit };
  for (let resultLimit = MODEL_LIMIT / 2; resultLimit >= LEAST_RESULT; resultLimit /= 2) {
    const tokens = room.tokens + (resultLimit === LEAST_RESULT ? room.digest : 0);
    if (fits({ from, resultLimit }, tokens)) return { from, resultLimit, firstLimit };
  }
  return { from: from + 1, firstLimit };
}
