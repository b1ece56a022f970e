import { describe, expect, it } from 'vitest';
import { recordedPorts } from '../../src/inspector/ports/recorded-ports.ts';
import { readTrace } from '../../src/storage/read-trace.ts';
import { LOOPS } from '../session/loops.js';
import { addLine, cartHost } from '../support/cart.js';

const imported = (session) => readTrace(JSON.stringify(session.exportTrace())).events;
const tools = [{ name: 'ping', description: 'Ping.', run: () => 'pong' }];

describe.each(LOOPS)('a trace made with the loop %s', (_, start) => {
  it.each([false, true])('lists the ports and tools as recorded (action-tools: %s)', async (actionTools) => {
    const { port } = cartHost();
    const note = (name) => ({ name, description: 'A note.', inspect: () => name, actions: {} });
    const [early, late] = [note('early'), note('late')];
    const { session, settings } = start({ ports: [port, early], tools, actionTools, turns: ['One.', 'Two.'] });
    await session.send('One');
    settings.ports = [port, late];
    await session.send('Two');

    const rows = recordedPorts(imported(session));
    expect(rows.map(({ name, standing }) => `${name} ${standing}`)).toEqual([
      'cart seen',
      'late seen',
      'ping tool',
      'early gone',
    ]);
    const [cart, , ping] = rows.map((row) => row.details());
    expect(cart).toMatchObject({ state: port.inspect(), actions: { add: { input: { type: 'object' } } } });
    expect(ping.actions.ping.description).toBe('Ping.');
  });

  it('opens again whatever redact made of its texts', async () => {
    const { session } = start({
      ports: [cartHost().port],
      tools,
      redact: () => 'x',
      turns: [{ calls: [addLine('tea')] }, 'Ok.'],
    });
    await session.send('Tea');
    expect(imported(session)).toHaveLength(session.events.length);
    expect(recordedPorts(imported(session))).not.toHaveLength(0);
  });
});
