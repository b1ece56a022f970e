// Finds Chromium for the tests. Run as a script, it installs one where there is none.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const isRoot = process.getuid?.() === 0;
const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
];

const DISABLED_FEATURES = [
  // Each new window would draw its toolbar in one process and keep another in reserve, which doubles a test's cost.
  'InitialWebUI',
  'WebUIReloadButton',
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
  // This list replaces Playwright's own, so it repeats the part of that one which the tests depend on.
  'AimEnabled',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
];

export const chromiumArgs = [
  `--disable-features=${DISABLED_FEATURES}`,
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  // Chromium does not start as root with its sandbox.
  ...(isRoot ? ['--no-sandbox'] : []),
];

export const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

function locate() {
  const chosen = process.env.CHROME_PATH;
  if (chosen && !existsSync(chosen)) throw new Error(`CHROME_PATH is "${chosen}", but there is no such file.`);
  return chosen || NAMES.map(onPath).find(Boolean) || [...PLACES, chromium.executablePath()].find(existsSync);
}

export function findChromium() {
  const path = locate();
  if (!path) throw new Error('No Chrome or Chromium found. Set CHROME_PATH, or run "node scripts/browser.js".');
  return path;
}

/** A headless Chromium under Playwright. `options` are those of its `launch`. */
export const launchChromium = (args = [], options = {}) =>
  chromium.launch({ executablePath: findChromium(), args: [...chromiumArgs, ...args], ...options });

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (!locate()) {
    const command =
      isRoot && onPath('apt-get')
        ? 'apt-get update && apt-get install -y chromium'
        : 'npx playwright-core install chromium';
    console.log(`No Chrome or Chromium found. Installing one: ${command}`);
    execSync(command, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
  }
  console.log(`Browser: ${findChromium()}`);
}
