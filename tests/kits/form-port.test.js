import { Subscription } from 'rxjs';
import { describe, expect, it, vi } from 'vitest';
import * as z from 'zod';
import { formPort } from '../../src/kits/index.ts';
import { callPort } from '../../src/testing/index.ts';
import { withoutWaiting } from './without-waiting.js';

const schema = z.object({
  name: z.string().trim(),
  phone: z.string().refine((phone) => phone.length >= 3, 'Too short'),
});

function customerForm(options) {
  const values = { value: { id: 1, name: 'ACME', phone: '555' } };
  const open = { value: true };
  return { values, open, port: formPort({ name: 'customer', values, open, schema, ...options }) };
}

async function submitted(options, port = customerForm(options).port) {
  await callPort(port, 'fill', { phone: '777' });
  return withoutWaiting(callPort(port, 'submit'));
}

describe('a draft', () => {
  it('is kept apart from the initial values, and a fill can be undone', async () => {
    const { port, values } = customerForm();
    const filled = await callPort(port, 'fill', { phone: '777' });
    expect(port.inspect()).toEqual({ draft: { name: 'ACME', phone: '777' }, initial: { name: 'ACME', phone: '555' } });
    values.value.name = 'Typed';
    await filled.undo();
    expect(values.value).toEqual({ id: 1, name: 'Typed', phone: '555' });
  });

  it('is reset', async () => {
    const { port, values } = customerForm();
    await callPort(port, 'fill', { name: 'New', phone: '777' });
    await callPort(port, 'reset');
    expect(values.value).toEqual({ id: 1, name: 'ACME', phone: '555' });
  });

  it("has each field's error until the field changes, and is not submitted with one", async () => {
    const submit = vi.fn();
    const { port, values } = customerForm({ submit });
    await callPort(port, 'fill', { phone: '1' });
    expect(port.inspect().errors).toEqual({ phone: 'Too short' });
    expect((await callPort(port, 'validate')).receipt.result).toEqual({ errors: { phone: 'Too short' } });
    await expect(port.actions.submit.preview()).rejects.toMatchObject({ fields: { phone: 'Too short' } });
    expect((await callPort(port, 'submit')).receipt.status).not.toBe('done');
    expect(submit).not.toHaveBeenCalled();
    values.value.phone = '123';
    expect(port.inspect().errors).toBeUndefined();
  });

  it('has a revision that follows its values, and a key that follows its record', () => {
    const { port, values } = customerForm();
    const [revision, key] = [port.revision(), port.key()];
    expect(port.revision()).toBe(revision);
    values.value.name = 'Typed';
    expect([port.revision() === revision, port.key()]).toEqual([false, key]);
    values.value = { id: 2, name: 'Other', phone: '222' };
    expect([port.key(), port.inspect().initial.name]).toEqual(['2', 'Other']);
  });

  it('cannot be filled, saved or undone while its dialog is closed', async () => {
    const { port, open, values } = customerForm({ submit: () => ({}) });
    const filled = await callPort(port, 'fill', { phone: '777' });
    open.value = false;
    for (const action of Object.keys(port.actions))
      expect((await callPort(port, action, {})).receipt.code).toBe('unavailable');
    expect(port.inspect()).toEqual({ open: false });
    await filled.undo().catch(() => {});
    expect([port.key(), values.value.phone]).toEqual(['closed', '777']);
  });

  it('is not saved if the user types while it is being checked', async () => {
    const submit = vi.fn();
    const slow = schema.refine(async () => ((values.value = { ...values.value, name: `${values.value.name}!` }), true));
    const { port, values } = customerForm({ submit, schema: slow });
    expect((await callPort(port, 'submit')).receipt.status).not.toBe('done');
    expect(submit).not.toHaveBeenCalled();
  });
});

describe('submit', () => {
  it('exists only with a handler', () => {
    expect(Object.keys(customerForm().port.actions)).toEqual(['fill', 'validate', 'reset']);
  });

  it('shows the record and its values to the user, and passes the parsed values with their id', async () => {
    const submit = vi.fn(async () => ({ id: 1 }));
    const { port } = customerForm({ submit });
    await callPort(port, 'fill', { name: ' Padded ' });
    expect(await port.actions.submit.preview()).toEqual({
      subject: ' Padded ',
      values: { name: ' Padded ', phone: '555' },
    });
    await callPort(port, 'submit');
    expect(submit.mock.calls[0][0]).toEqual({ id: 1, name: 'Padded', phone: '555' });
    expect(port.unsaved()).toBe(false);
  });

  it.each([
    ['the record', 'done', () => ({ id: 1, code: 'C-1', status: 'failed' })],
    ['an envelope with the code 0', 'done', () => ({ code: 0, data: null, message: 'ok' })],
    ['an envelope with the code 200', 'done', () => ({ code: 200, msg: 'ok' })],
    ['success: true', 'done', () => ({ success: true, message: 'Updated' })],
    ['a 204', 'done', () => new Response(null, { status: 204 })],
    ["axios's response", 'done', () => ({ status: 204, headers: {}, data: '' })],
    ['a 422', 'failed', () => Response.json({ message: 'No.' }, { status: 422 })],
    ['success: false', 'failed', () => ({ success: false, message: 'No.' })],
    ['the error that it caught', 'failed', () => new Error('No.')],
    ['an error code under the status 200', 'unknown', () => Response.json({ code: 500, msg: 'No.' })],
    ["an error code in axios's response", 'unknown', () => ({ status: 200, headers: {}, data: { code: 40001 } })],
    ['the code 0 with the words of a failure', 'unknown', () => ({ code: 0, msg: '用户名已存在' })],
    ['false in an envelope', 'unknown', () => ({ code: 0, data: false })],
    ["false in axios's response", 'unknown', () => ({ status: 200, headers: {}, data: false })],
    ['{error}', 'unknown', () => ({ error: 'No.' })],
    ["axios's error response", 'failed', () => ({ status: 422, statusText: '', headers: {}, data: {} })],
    ['a count of changed rows', 'done', () => ({ affectedRows: 1 })],
    ['a count of no rows', 'unknown', () => ({ affectedRows: 0 })],
    ['the body of a 400, with errors by field', 'unknown', () => ({ phone: ['Taken.'] })],
    ['the body of a 404', 'unknown', () => ({ detail: 'Not found.' })],
    ['the empty object of a catch', 'unknown', () => ({})],
    ['an error of JSON-RPC', 'unknown', () => ({ jsonrpc: '2.0', id: 1, error: { code: -1 } })],
    ["an error with the request's id", 'unknown', () => ({ id: 'f3a9', code: 500 })],
    ['status: false under the status 200', 'unknown', () => Response.json({ status: false })],
    ['an error code in capitals', 'unknown', () => Response.json({ Code: 500 })],
    ['errno', 'unknown', () => Response.json({ errno: 1001 })],
    [
      'a 200 whose body it has read',
      'unknown',
      (_, response = Response.json({})) => response.json().then(() => response),
    ],
    ['the record with its old value', 'unknown', () => ({ code: 0, data: { id: 1, phone: '555' } })],
    ['the record with a tidied value', 'done', () => ({ id: 1, phone: '+1 777' })],
    ['the values that it was given', 'unknown', (values) => values],
    ['a web page', 'unknown', () => new Response('<form>')],
    ['nothing', 'unknown', () => {}],
    ["validate's true", 'unknown', () => true],
    ['the word of a confirmation box', 'unknown', () => 'confirm'],
    ['the handle of a toast', 'unknown', () => ({ close() {} })],
    ['a subscription', 'unknown', () => new Subscription()],
  ])('with a handler that resolves to %s is %s', async (_, status, result) => {
    expect((await submitted({ submit: async (values) => result(values) })).receipt.status).toBe(status);
  });

  it('is done when a handler that returned early shows up in the rows, and only in its own row', async () => {
    const rows = [
      { id: 1, name: 'ACME', phone: '555' },
      { id: 2, name: 'ACME', phone: '555' },
    ];
    const saveAs = (index) => ({
      saved: () => rows,
      submit: () => void setTimeout(() => (rows[index].phone = '777'), 5),
    });
    expect((await submitted(saveAs(1))).receipt.status).toBe('unknown');
    expect((await submitted(saveAs(0))).receipt).toMatchObject({ status: 'done', result: { id: 1 } });
  });

  it('is not done by a row that the page changes ahead of its request, until the rows load again', async () => {
    let rows;
    const optimistic = (then) => {
      rows = [{ id: 1, name: 'ACME', phone: '555' }];
      return { saved: () => rows, submit: (values) => void (Object.assign(rows[0], values), setTimeout(then, 5)) };
    };
    expect((await submitted(optimistic(() => {}))).receipt.status).toBe('unknown');
    expect((await submitted(optimistic(() => (rows = structuredClone(rows))))).receipt.status).toBe('done');
  });

  it('is unknown if the dialog only closes, or if the form edits the row itself', async () => {
    const closing = customerForm({ submit: () => void (closing.open.value = false) });
    expect((await submitted({}, closing.port)).receipt.status).toBe('unknown');
    const inPlace = customerForm({ submit() {}, saved: () => inPlace.values.value });
    expect((await submitted({}, inPlace.port)).receipt.status).toBe('unknown');
  });
});
