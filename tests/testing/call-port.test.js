import { describe, expect, it, vi } from 'vitest';
import { callPort, callTool } from '../../src/testing/index.ts';
import { deferred } from '../support/agent.js';
import { cartHost } from '../support/cart.js';

const TEA = { product: 'tea', quantity: 2 };

describe('callPort', () => {
  it('runs the action, and gives its receipt and the state after it', async () => {
    const { port } = cartHost();
    expect(await callPort(port, 'add', TEA)).toMatchObject({
      receipt: { status: 'done' },
      state: { lines: [TEA] },
      asked: false,
    });
  });

  it('refuses what the agent would be refused', async () => {
    const { port, store } = cartHost();
    const invalid = await callPort(port, 'add', { ...TEA, quantity: 0 });
    expect([invalid.receipt.code, invalid.issues[0].path]).toEqual(['invalid_input', '$.quantity']);
    expect((await callPort(port, 'remove')).receipt.code).toBe('unknown_action');
    expect(await callPort(port, 'checkOut')).toMatchObject({
      receipt: { code: 'unavailable' },
      reason: 'The cart is empty.',
    });
    expect(store.revision).toBe(0);
  });

  it("answers an approval as told, and reports the host's question", async () => {
    const { port, store } = cartHost();
    store.add('tea', 1);
    expect(await callPort(port, 'clear', {}, { approve: false })).toMatchObject({
      receipt: { code: 'declined' },
      asked: 'Empty the cart?',
    });
    expect(store.lines).toHaveLength(1);
    await callPort(port, 'clear');
    expect(store.lines).toEqual([]);
  });

  it('turns an error of the store into a receipt', async () => {
    const { port, store } = cartHost();
    store.add('tea', 1);
    expect(await callPort(port, 'checkOut')).toMatchObject({
      receipt: { status: 'failed' },
      reason: 'The payment service answered 503.',
      asked: true,
    });
  });

  it('undoes through the store, and says so where there is no undo', async () => {
    const { port, store } = cartHost();
    expect(await (await callPort(port, 'add', TEA)).undo()).toEqual({ status: 'done' });
    expect(store.lines).toEqual([]);
    await expect((await callPort(port, 'clear')).undo()).rejects.toThrow('"clear" has no undo');
  });

  it('tells pending work from its end', async ({ onTestFinished }) => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const { port } = cartHost();
    const work = deferred();
    port.actions.sync = { description: 'Sync.', run: (_, call) => call.pending('Syncing', work.promise) };
    const calling = callPort(port, 'sync');
    await vi.advanceTimersByTimeAsync(2000);
    const result = await calling;
    expect(result.receipt.status).toBe('pending');
    work.reject(new Error('Offline'));
    expect((await result.settled()).status).toBe('failed');
  });

  it('rejects a malformed port, and a name where there is no document', async () => {
    await expect(callPort({ ...cartHost().port, inspect: undefined }, 'add')).rejects.toThrow('has no "inspect"');
    await expect(callPort('cart', 'add')).rejects.toThrow('There is no document');
  });
});

describe('callTool', () => {
  it('checks the input and gives the result', async () => {
    const [price] = cartHost().tools;
    expect((await callTool(price, { product: 'tea' })).receipt.result).toEqual({ product: 'tea', yuan: 18.5 });
    expect((await callTool(price, {})).receipt.code).toBe('invalid_input');
    await expect(callTool({ ...price, name: ' ' })).rejects.toThrow('needs a "name"');
  });
});
