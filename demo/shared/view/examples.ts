/** The demo's pages, which link to each other. */
export const EXAMPLES = [
  { path: '/', label: 'Plain TypeScript' },
  { path: '/orders/', label: 'Smallest example' },
];
