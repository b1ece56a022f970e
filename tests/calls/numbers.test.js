import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { play } from './play.js';

const ID = '2512292042121000001';

async function send(text, input) {
  const run = vi.fn();
  const tools = [{ name: 'open', description: 'Open.', input, run }];
  const { results } = await play([], [{ name: 'open', arguments: text }], { tools });
  return { ...results()[0], got: run.mock.calls[0]?.[0] };
}

test.each([
  [`{"id":${ID}}`, '$.id', ID],
  [`{"note":"a \\" b","ids":[1,-${ID}]}`, '$.ids[1]', `-${ID}`],
  [JSON.stringify(`{"id":${ID}}`), '$.id', ID],
  ['{"id":2512292042121000000}', '$.id', '2512292042121000000'],
  ['{"amount":1234567890.123456789012}', '$.amount', '1234567890.123456789012'],
  ['{"amount":1e999}', '$.amount', '1e999'],
  [`{"id":"${ID}"}`, '$.id', ID, z.object({ id: z.coerce.number() })],
  [`{"id":${ID}}`, '$.id', ID, z.object({ id: z.coerce.string() })],
])('%s is refused, with the way to send it', async (text, path, written, input) => {
  const { receipt, issues, got } = await send(text, input);
  expect([receipt.code, got]).toEqual(['invalid_input', undefined]);
  expect(issues).toEqual([{ path, message: expect.stringContaining(`the string "${written}"`) }]);
});

test('numbers that stay the same pass, and so do long ids as text', async () => {
  const text = `{"a":[0.1,1.50,-0.0,1e3,2.5E-7,9007199254740991,0.30000000000000004],"id":"${ID}","json":"[${ID}]"}`;
  expect((await send(text)).got).toEqual(JSON.parse(text));
});
