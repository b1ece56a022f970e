import { t } from '../language/translate.js';

/** The demo's pages, which link to each other. */
export const EXAMPLES = [
  { path: '/', label: t('Plain') },
  { path: '/vue/', label: t('Vue') },
  { path: '/angular/', label: t('Angular') },
  { path: '/admin/', label: t('Admin') },
  { path: '/classic/', label: t('Page loads') },
  { path: '/synth/', label: t('Synthesizer') },
  { path: '/headless/', label: t('Own chat') },
  { path: '/orders/', label: t('Smallest example') },
];
