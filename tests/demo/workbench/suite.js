import { describe } from 'vitest';
import { useBrowser } from '../browser.js';
import { backtestTests } from './backtests.js';
import { byHandTests } from './by-hand.js';
import { callTests } from './calls.js';
import { openWorkbench } from './driver.js';
import { pageTests } from './page.js';
import { safeguardTests } from './safeguards.js';

/** The one end-to-end suite, for the workbench that the demo serves at `path`. A query may be part of it. */
export function workbenchSuite(path) {
  describe(`the workbench at ${path}`, () => {
    const openPage = useBrowser();
    const open = (options) => openWorkbench(openPage, path, options);
    describe('by hand', () => byHandTests(open));
    describe('calls', () => callTests(open));
    describe('safeguards', () => safeguardTests(open));
    describe('backtests', () => backtestTests(open));
    describe('as a page', () => pageTests(open));
  });
}
