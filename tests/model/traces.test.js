// Conversations that SmolLM3-3B had with the demo, as `npm run eval -- --traces` wrote them. No model runs here.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { runTask } from '../../demo/eval/run-task.ts';
import { TASKS } from '../../demo/eval/tasks/index.ts';
import { replay, scriptedModel } from '../../src/testing/index.ts';

const eventsOf = ({ events }, type) => events.filter((event) => event.type === type);
const endsIn = (trace) => eventsOf(trace, 'receipt').map(({ receipt }) => receipt.code ?? receipt.status);

describe.each([
  { id: 'price-en', ends: ['done'], passes: true },
  // The model writes a block of <tools> markup before its call.
  { id: 'remove-indicator-zh', ends: ['done'], passes: true },
  { id: 'failing-save-zh', ends: ['failed'], passes: true },
  // It opens another chart and, in the same reply, adds an indicator. The chart that it was shown must not get it.
  { id: 'other-chart-en', ends: ['done', 'target_gone'], passes: false },
  // The user edits meanwhile, and it does not call again.
  { id: 'conflict-remove-zh', ends: ['conflict'], passes: false },
])('$id', ({ id, ends, passes }) => {
  const trace = JSON.parse(readFileSync(new URL(`traces/${id}.json`, import.meta.url)));
  const task = TASKS.find((task) => task.id === id);

  it('replays with the same receipts and states', async () => {
    const bench = await task.openBench();
    await task.setUp?.(bench);
    const beforeCalls = () => task.meanwhile?.(bench);
    const { difference, calls } = await replay(trace, { ports: bench.ports, tools: bench.tools, beforeCalls });
    expect([difference?.message, calls]).toEqual([undefined, ends.length]);
  });

  it("ends the same way when the model's own words go through today's loop", async () => {
    const messages = eventsOf(trace, 'reply').map(({ raw }) => raw.choices[0].message);
    const turns = messages.map(({ content, tool_calls = [] }) => ({
      text: content ?? '',
      calls: tool_calls.map((call) => call.function),
    }));
    const { fetch } = scriptedModel(turns);
    const result = await runTask(task, { endpoint: 'http://model.test/v1', fetch, actionTools: true });
    expect(endsIn(result.trace)).toEqual(ends);
    expect(result.mistakes.length === 0).toBe(passes);
    expect(JSON.stringify(result.replies.map(({ text }) => text))).not.toContain('<tools>');
  });
});
