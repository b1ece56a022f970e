import { expect, it } from 'vitest';
import { routerPort } from '../../src/kits/index.ts';
import { callPort } from '../../src/testing/index.ts';

const ROUTES = [
  { path: '/', title: 'Home' },
  { path: '/users', title: 'Users', description: 'Accounts and roles' },
  { path: '/audit' },
  { path: '/login', hidden: true },
  { path: '/users/:id' },
  { path: 'https://example.com/docs' },
  { path: '//example.com' },
];

function router(guard = (path) => path) {
  const path = { value: '/' };
  return routerPort({ routes: ROUTES, path, navigate: async (to) => (path.value = guard(to)) });
}

it('lists the routes with their descriptions, less hidden and external ones and those with parameters', async () => {
  const port = router();
  expect(port.actions.open.description).toBe('Go to a page: / Home; /users Users (Accounts and roles); /audit');
  expect((await callPort(port, 'open', { path: '/login' })).receipt.code).toBe('rejected');
  expect(port.inspect()).toEqual({ path: '/' });
  expect((await callPort(port, 'open', { path: '/users' })).receipt.status).toBe('done');
  expect(port.inspect()).toEqual({ path: '/users' });
});

it.each([
  ['/login', 'The app redirected from /audit to /login.'],
  ['/audit/login', 'The app redirected from /audit to /audit/login.'],
  ['/', 'The app did not open /audit.'],
])('reports a guard that ends at %s', async (end, reason) => {
  expect(
    await callPort(
      router(() => end),
      'open',
      { path: '/audit' },
    ),
  ).toMatchObject({ receipt: { status: 'failed' }, reason });
});
