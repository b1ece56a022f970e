/** The demo's pages, which link to each other. */
export const EXAMPLES = [
  { path: '/', label: 'Plain' },
  { path: '/vue/', label: 'Vue' },
  { path: '/angular/', label: 'Angular' },
  { path: '/synth/', label: 'Synthesizer' },
  { path: '/headless/', label: 'Own chat' },
  { path: '/orders/', label: 'Smallest example' },
];
