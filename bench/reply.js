// Streams one reply into a mounted widget, and measures it.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { startMeter } from './browser.js';
import { makeReply, REPLY_END } from './content.js';

/** Work that follows the last paint, such as a final render, counts too. */
export const SETTLE_MS = 500;
const SUMMARY = 'The user asked about prices, trends and risk, and was given levels and ranges. '.repeat(12);

function deferred() {
  let resolve;
  return { promise: new Promise((settle) => (resolve = settle)), resolve };
}

/** The panel sends its tool with every request but the one for a summary of trimmed messages. */
const isSummaryRequest = (widget, body) => widget === 'agent-panel' && !body.tools;

/** `right` says whether the reply has the elements that its source calls for. The panel's must. */
export async function streamReply(page, server, { widget, size, shape, profile }) {
  const { text, expected } = makeReply(size, shape);
  const nearEnd = deferred();
  const painted = deferred();
  // deep-chat loses text when the stream closes while it is behind.
  const hold = widget === 'deep-chat' && painted.promise;
  server.model = (body) =>
    isSummaryRequest(widget, body) ? { text: SUMMARY, onNearEnd() {} } : { text, hold, onNearEnd: nearEnd.resolve };

  const stop = await startMeter(page, { profile });
  await page.evaluate(() => bench.send('Summarise the chart.'));
  // Looking for the last word costs a frame each time, so it starts late.
  await nearEnd.promise;
  painted.resolve(await page.evaluate((marker) => bench.painted(marker), REPLY_END));
  await sleep(SETTLE_MS);
  const cost = await stop();

  const counts = await page.evaluate((tags) => bench.counts(tags), Object.keys(expected));
  const right = isDeepStrictEqual(counts, expected);
  if (!right && widget === 'agent-panel') {
    throw new Error(`The reply has ${JSON.stringify(counts)}, and should have ${JSON.stringify(expected)}.`);
  }
  return { ...cost, right };
}
