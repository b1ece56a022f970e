// The browser engines that the component tests run in.
import { chromeLauncher } from '@web/test-runner';
import { chromiumArgs, findChromium, onPath } from './browser.js';
import { webkitLauncher } from './webkit-launcher.js';

function program(names, debianPackage) {
  const path = names.map(onPath).find(Boolean);
  if (!path) throw new Error(`"${names[0]}" is not on the PATH. On Debian: apt-get install ${debianPackage}`);
  return path;
}

const LAUNCHERS = {
  chromium: () => chromeLauncher({ launchOptions: { executablePath: findChromium(), args: chromiumArgs } }),
  firefox() {
    const executablePath = program(['firefox', 'firefox-esr'], 'firefox-esr');
    const launcher = chromeLauncher({ launchOptions: { browser: 'firefox', executablePath, args: [] } });
    return Object.assign(launcher, { name: 'Firefox' });
  },
  webkit: () =>
    webkitLauncher({
      driverPath: program(['WebKitWebDriver'], 'webkit2gtk-driver'),
      xvfbRun: program(['xvfb-run'], 'xvfb xauth'),
    }),
};

/** One launcher for each name in a list such as "firefox,webkit". */
export const launchersFor = (list) =>
  list
    .toLowerCase()
    .match(/[^\s,]+/g)
    .map((name) => {
      if (Object.hasOwn(LAUNCHERS, name)) return LAUNCHERS[name]();
      throw new Error(`ENGINES has "${name}". Choose from: ${Object.keys(LAUNCHERS).join(', ')}.`);
    });
