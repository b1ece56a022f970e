import type { Port } from '../port/types.js';
import { rejection } from './evidence.js';
import { confirmLeaving, pagePorts } from './page-ports.js';
import { until } from './polling.js';
import { objectSchema } from './records.js';
import { currentValue, type Source } from './source.js';
import { say, titled } from './words.js';

/** How long a page that names no port is given to offer one, once it is shown. */
const PORT_GRACE = 500;
const RENDER_LIMIT = 5000;

export interface Route {
  path: string;
  title?: string;
  /** For the model: what can be done there. */
  description?: string;
  hidden?: boolean;
  /** The name of a port to wait for, on a page that offers it late. */
  port?: string;
}

export interface RouterPortOptions {
  /** Default: `router`. */
  name?: string;
  description?: string;
  /** The routes that this user may open. Hidden and external ones are left out, as are those with parameters. */
  routes: readonly Route[] | Source<readonly Route[]>;
  /** The path that is shown, with no query. */
  path: Source<string>;
  /** Resolves once the router and its guards have ended. */
  navigate(path: string): unknown;
  /** Whether the current route's page is in the document. A transition may hold it back. */
  rendered?(): boolean;
}

/**
 * Returns a port with the action `open`, which is done once the new page's ports are there.
 * @example
 * const routes = [{ path: '/users', title: 'Users' }];
 * registerPort(document, routerPort({ routes, path: () => location.pathname, navigate: router.go }));
 */
export function routerPort(options: RouterPortOptions): Port {
  const { name = 'router', description = 'Each page has its own targets.' } = options;

  function routes(): Route[] {
    const all = Array.isArray(options.routes) ? options.routes : currentValue(options.routes as Source<Route[]>);
    const open = (all as Route[]).filter(({ path, hidden }) => !hidden && !/[:*]|^\/\//.test(path));
    return [...new Map(open.map((route) => [route.path, route])).values()];
  }
  const routeAt = (path: string): Route | undefined => routes().find((route) => route.path === path);
  const titleAt = (path: string): string => routeAt(path)?.title ?? path;
  const lineOf = ({ path, title, description }: Route): string =>
    [path, title, description && `(${description})`].filter(Boolean).join(' ');

  return {
    name,
    description,
    title: () => say('Pages', '页面'),
    inspect: () => ({ path: currentValue(options.path) }),
    actions: {
      open: titled('Open page', '打开页面', {
        get description() {
          return `Go to a page: ${routes().map(lineOf).join('; ')}`;
        },
        input: objectSchema({ path: { type: 'string' } }, ['path']),
        effect: 'view',
        confirm: ({ path }) => path !== currentValue(options.path) && Boolean(routeAt(path)) && confirmLeaving(),
        preview: ({ path }) => ({ subject: titleAt(path) }),
        summary: ({ path }) => titleAt(path),
        async run({ path }, call) {
          const from = currentValue(options.path);
          if (path === from) return;
          if (!routeAt(path)) throw rejection(say(`${path} is not one of the pages.`, `${path} 不是可打开的页面。`));
          const before = pagePorts();
          await options.navigate(path);
          const reached = currentValue(options.path);
          if (reached !== path) {
            const message =
              reached === from
                ? say(`The app did not open ${path}.`, `应用未打开 ${path}。`)
                : say(`The app redirected from ${path} to ${reached}.`, `应用已从 ${path} 重定向到 ${reached}。`);
            throw Object.assign(new Error(message), { outcome: reached === from ? 'rejected' : 'partial' });
          }
          const port = routeAt(path)?.port;
          if (port) return call.waitFor(port);
          const hasNewPort = (): boolean => pagePorts().some((port) => !before.includes(port));
          await until(() => hasNewPort() || (options.rendered?.() ?? true), RENDER_LIMIT);
          if (globalThis.document) await until(hasNewPort, PORT_GRACE);
        },
      }),
    },
  };
}
