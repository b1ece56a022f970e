import {
  afterNextRender,
  assertInInjectionContext,
  ChangeDetectorRef,
  DestroyRef,
  ElementRef,
  inject,
  NgZone,
} from '@angular/core';
import { isObservable, lastValueFrom } from 'rxjs';
import { registerPort, type Action, type Call, type Port, type Tool } from '../port/index.js';

export type AsHandler = (work: () => unknown) => Promise<unknown>;

/**
 * Gives work what Angular gives a click handler: it runs in the zone, where there is one, and the view is checked
 * after it. The view is checked again once the work has settled.
 */
export function injectAsHandler(): AsHandler {
  const zone = inject(NgZone);
  const view = inject(ChangeDetectorRef, { optional: true });
  function handle(work: () => unknown): unknown {
    return zone.run(() => {
      view?.markForCheck();
      return work();
    });
  }
  return async (work) => {
    try {
      const result = await handle(work);
      // HttpClient sends nothing until it is subscribed to, so a returned Observable is not yet a save.
      return isObservable(result) ? await handle(() => lastValueFrom(result, { defaultValue: undefined })) : result;
    } finally {
      zone.run(() => view?.markForCheck());
    }
  };
}

/**
 * `source`, read anew each time, but for one field. A copy would freeze its getters and lose the methods of its class,
 * `confirm` among them.
 */
function replacing<Source extends object>(source: Source, field: keyof Source, replacement: () => unknown): Source {
  return new Proxy({} as Source, {
    get(_, key) {
      if (key === field) return replacement();
      const value = source[key as keyof Source];
      // ArkType's schemas are functions.
      return typeof value === 'function' && key !== 'input' ? value.bind(source) : value;
    },
    ownKeys: () => Reflect.ownKeys(source),
    getOwnPropertyDescriptor: (_, key) =>
      Object.hasOwn(source, key) ? { enumerable: true, configurable: true } : undefined,
  });
}

/** Whatever is malformed goes on as it is, to the panel, which names the fault. */
function adapt<Given extends Action>(action: Given, asHandler: AsHandler): Given {
  if (typeof action?.run !== 'function') return action;
  const adaptCall = (call: Call): Call => ({
    ...call,
    pending: (label, work) => call.pending(label, typeof work?.then === 'function' ? asHandler(() => work) : work),
    undo: (revert) => call.undo(() => asHandler(revert)),
  });
  const run: Action['run'] = (input, call) => asHandler(() => action.run(input, adaptCall(call)));
  return replacing(action, 'run', () => run);
}

/**
 * Offers `port` to the page's panels from the next render until the calling component, directive or service is
 * destroyed. The port stands at the host element; that of a service with no element is seen by every panel. Call it in
 * an injection context, such as a constructor. In server rendering it does nothing.
 * @example
 * injectPort({ name: 'cart', description: 'The shopping cart.', inspect: () => this.cart.items(), actions });
 */
export function injectPort<Schemas>(port: Port<Schemas>): void {
  assertInInjectionContext(injectPort);
  const host = inject<ElementRef<Element>>(ElementRef, { optional: true })?.nativeElement;
  const asHandler = injectAsHandler();
  const adapted = replacing(port, 'actions', () => {
    const { actions } = port as Port;
    return actions && Object.fromEntries(Object.entries(actions).map(([name, one]) => [name, adapt(one, asHandler)]));
  });

  const mounted = new AbortController();
  inject(DestroyRef).onDestroy(() => mounted.abort());
  // By then required inputs are set, which `key` may read. It runs outside the zone, so a digest checks no view.
  afterNextRender(() => {
    // The host of a directive on <ng-container> is a comment.
    const element = host?.nodeType === Node.COMMENT_NODE ? host.parentElement : host;
    registerPort(element ?? document, adapted, { signal: mounted.signal });
  });
}

/**
 * Returns `tools` for a panel's `tools` property, each run as a port's actions are. Call it in an injection context.
 * @example
 * readonly tools = injectTools([getQuote]);
 */
export function injectTools(tools: readonly Tool[]): Tool[] {
  assertInInjectionContext(injectTools);
  const asHandler = injectAsHandler();
  return tools.map((tool) => adapt(tool, asHandler));
}
