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

type AsHandler = (work: () => unknown) => Promise<unknown>;

/**
 * Gives work what Angular gives a click handler: it runs in the zone, where there is one, and the view is checked
 * after it. The view is checked again once the work has settled.
 */
function injectAsHandler(): AsHandler {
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

/** Whatever is malformed goes on as it is, to the panel, which names the fault. */
function adapt<Given extends Action>(action: Given, asHandler: AsHandler): Given {
  if (typeof action?.run !== 'function') return action;
  const adaptCall = (call: Call): Call => ({
    ...call,
    pending: (label, work) => call.pending(label, typeof work?.then === 'function' ? asHandler(() => work) : work),
    undo: (revert) => call.undo(() => asHandler(revert)),
  });
  return { ...action, run: (input, call) => asHandler(() => action.run(input, adaptCall(call))) };
}

/**
 * Offers `port` to the page's panels from the next render until the calling component, directive or service is
 * destroyed. The port stands at the host element; that of a service with no element is seen by every panel. Call it in
 * an injection context, such as a constructor. In server rendering it does nothing.
 */
export function injectPort<Schemas>(port: Port<Schemas>): void {
  assertInInjectionContext(injectPort);
  const host = inject<ElementRef<Element>>(ElementRef, { optional: true })?.nativeElement;
  const asHandler = injectAsHandler();
  const actions = Object.entries((port as Port).actions ?? {}).map(([name, action]) => [
    name,
    adapt(action, asHandler),
  ]);
  // Field by field, since a port may be an instance of a class.
  const adapted: Port = {
    name: port.name,
    description: port.description,
    title: typeof port.title === 'function' ? port.title.bind(port) : port.title,
    key: port.key?.bind(port),
    revision: port.revision?.bind(port),
    inspect: port.inspect?.bind(port),
    actions: port.actions && Object.fromEntries(actions),
  };

  const mounted = new AbortController();
  inject(DestroyRef).onDestroy(() => mounted.abort());
  // By then required inputs are set, which `key` may read. It runs outside the zone, so a digest checks no view.
  afterNextRender(() => {
    // The host of a directive on <ng-container> is a comment.
    const element = host?.nodeType === Node.COMMENT_NODE ? host.parentElement : host;
    registerPort(element ?? document, adapted, { signal: mounted.signal });
  });
}

/** Returns `tools` for a panel's `tools` property, each run as a port's actions are. Call it in an injection context. */
export function injectTools(tools: readonly Tool[]): Tool[] {
  assertInInjectionContext(injectTools);
  const asHandler = injectAsHandler();
  return tools.map((tool) => adapt(tool, asHandler));
}
