// What `run` throws, with the shapes that real clients and form libraries give.
import Schema from 'async-validator';
import { expect, test } from 'vitest';
import { add, listPort } from '../support/agent.js';
import { play } from './play.js';

async function receiptOf(run, action) {
  const { results, agent, thread } = await play(listPort({ add: { run, ...action } }).port, [add('a')]);
  return {
    ...results()[0].receipt,
    log: JSON.stringify(thread.events),
    canUndo: agent.canUndo([...thread.calls.keys()][0]),
  };
}
const throwing = (error) => () => Promise.reject(error);

const body = { message: 'The phone is taken', echo: { pin: 'hunter2' } };
const config = { data: '{"pin":"hunter2"}' };
const axios = (fields) =>
  Object.assign(new Error('Request failed with status code 500'), {
    isAxiosError: true,
    config,
    request: {},
    ...fields,
  });
const CLIENTS = {
  'a returned Response': (status) => () => Response.json(body, { status }),
  'a thrown Response': (status) => throwing(Response.json(body, { status })),
  'a Response as follow-up work': (status) => (_, call) =>
    call.pending('Saving', Promise.resolve(Response.json(body, { status }))),
  'a wrapped Response': (status) => throwing(new Error('Not saved', { cause: Response.json(body, { status }) })),
  axios: (status) => throwing(axios({ response: { status, data: body, config } })),
  Angular: (status) => throwing({ name: 'HttpErrorResponse', ok: false, status, error: body, message: 'Http failure' }),
  jQuery: (status) => throwing({ readyState: 4, status, statusText: 'error', responseJSON: body }),
};

test.each(Object.keys(CLIENTS))(
  "%s gives the server's reason and nothing else, and a gateway's error is unknown",
  async (name) => {
    for (const [code, status] of [
      [500, 'failed'],
      [409, 'failed'],
      [502, 'unknown'],
      [504, 'unknown'],
    ]) {
      const receipt = await receiptOf(CLIENTS[name](code));
      expect(receipt).toMatchObject({ status, message: expect.stringContaining(`The phone is taken (HTTP ${code})`) });
      expect(receipt.log).not.toContain('hunter2');
    }
  },
);

test.each([
  ['Chrome', new TypeError('Failed to fetch')],
  ['Firefox', new TypeError('NetworkError when attempting to fetch resource.')],
  ['Safari', new TypeError('Load failed')],
  ["the host's own timeout", new DOMException('signal timed out', 'TimeoutError')],
  ['an empty body', new SyntaxError('Unexpected end of JSON input')],
  ['axios, reworded', axios({ message: '系统繁忙', code: 'ECONNABORTED' })],
  ['Angular', { name: 'HttpErrorResponse', status: 0, error: {} }],
  ['Angular, with an unreadable 200', { name: 'HttpErrorResponse', status: 200, error: { text: '<html>' } }],
  ['jQuery', { readyState: 0, status: 0, statusText: 'timeout' }],
  ['a wrapper', new Error('Not saved', { cause: new TypeError('Failed to fetch') })],
])('with no answer (%s), a write is unknown and a read has failed', async (_, error) => {
  expect((await receiptOf(throwing(error))).status).toBe('unknown');
  expect((await receiptOf(throwing(error), { effect: 'read' })).status).toBe('failed');
});

test.each([
  [new TypeError("Cannot read properties of undefined (reading 'id')"), 'Cannot read'],
  [new Error('Timeout must be a positive number'), 'positive'],
  [{ code: 500, data: { pin: 'hunter2' }, msg: '用户名已存在' }, '用户名已存在'],
  [{ pin: 'hunter2' }, 'no message'],
  [new Response('<html><title>Server Error</title>hunter2</html>', { status: 500 }), 'Server Error (HTTP 500)'],
])('%o has failed, and only its message is read', async (error, words) => {
  const receipt = await receiptOf(throwing(error));
  expect(receipt).toMatchObject({ status: 'failed', message: expect.stringContaining(words) });
  expect(receipt.log).not.toContain('hunter2');
});

const Validator = Schema.default ?? Schema;
const validate = () =>
  new Validator({ pin: { min: 8, message: 'Too short' } }).validate({ pin: 'hunter2' }, { suppressWarning: true });

test.each([
  ['async-validator', validate],
  ['Element Plus', () => validate().catch(({ fields }) => Promise.reject(fields))],
  ['Ant Design', throwing({ values: { pin: 'hunter2' }, errorFields: [{ name: ['pin'], errors: ['Too short'] }] })],
  ['the host', throwing({ message: 'Invalid', outcome: 'rejected', fields: { pin: 'Too short' }, values: 'hunter2' })],
])("a rejection by %s gives each field's message", async (_, run) => {
  const receipt = await receiptOf(run);
  expect(receipt).toMatchObject({ status: 'failed', code: 'rejected', fields: { pin: 'Too short' } });
  expect(receipt.log).not.toContain('hunter2');
});

test('a partial failure keeps its undo', async () => {
  const run = (_, call) => (call.undo(() => {}), Promise.reject({ message: '2 of 3 saved', outcome: 'partial' }));
  expect(await receiptOf(run)).toMatchObject({ status: 'failed', code: 'partial', canUndo: true });
});
