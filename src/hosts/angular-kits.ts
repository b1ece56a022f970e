import { afterEveryRender, ElementRef, inject } from '@angular/core';
import { adaptedFormPort, type FormOptions } from '../kits/form/adapted-form.js';
import type { Values } from '../kits/records.js';
import { routerPort, type Route, type RouterPortOptions } from '../kits/router-port.js';
import { currentValue, type Cell } from '../kits/source.js';
import type { Sort, TablePortOptions } from '../kits/table/options.js';
import { tablePort } from '../kits/table/table-port.js';
import { reactiveForm, type Control, type ControlDirective } from './angular-form.js';
import { injectAsHandler, injectPort } from './angular-port.js';

export interface InjectFormPortOptions extends FormOptions {
  /** The `FormGroup`, or a signal of it. */
  form: Control | (() => Control);
  /** `viewChildren(NgControl)`. It gives the options of a `<mat-select>`, and the fields bound with `[formControl]`. */
  controls?: () => readonly ControlDirective[];
}

/**
 * Offers a reactive form, with the labels, choices and messages that its view has. `submit` gets the group's raw value,
 * and may return an Observable. Call it in the constructor of the component that draws the form.
 * @example
 * injectFormPort({ name: 'user', form: this.form, controls: this.controls, submit: (user) => this.api.save(user) });
 */
export function injectFormPort(options: InjectFormPortOptions): void {
  const { form, controls = () => [], submit } = options;
  const group = typeof form === 'function' ? form : () => form;
  const asHandler = injectAsHandler();
  const adapter = reactiveForm(group, inject(ElementRef).nativeElement, controls);
  const port = adaptedFormPort(adapter, {
    ...options,
    submit: submit && ((values, call) => asHandler(() => submit(values, call))),
  });
  injectPort(port);
  // The initial values are those that the form has when it is first drawn for a record.
  let opening: string | undefined;
  afterEveryRender(() => {
    const now = [
      currentValue(options.open),
      currentValue(options.loading),
      adapter.values?.().id,
      options.key?.(),
    ].join();
    if (opening !== (opening = now)) port.revision!();
  });
}

/** What is used of a `MatPaginator`. */
interface Paginator {
  pageIndex: number;
  pageSize: number;
  length: number;
  page: { emit(event: never): void };
}

/** What is used of a `MatSort`. */
interface Sorter {
  active: string;
  direction: string;
  sortables: Map<string, unknown>;
  sortChange: { emit(event: never): void };
}

export interface InjectTablePortOptions<Row extends object> extends Omit<
  TablePortOptions<Row>,
  'filters' | 'selection'
> {
  /** The search form's `FormGroup`, or a writable signal. */
  filters?: Control | TablePortOptions['filters'];
  /** A `SelectionModel`, or a writable signal. */
  selection?: { selected: Row[]; setSelection(...rows: Row[]): unknown } | Cell<Row[]>;
  /** `viewChild(MatPaginator)`, in place of `page` and `total`. */
  paginator?: () => Paginator | undefined;
  /** `viewChild(MatSort)`, in place of `sort` and `sortable`. */
  sorter?: () => Sorter | undefined;
}

/**
 * Offers a table. Its handlers may return Observables. Call it in the constructor of the component that draws it.
 * @example
 * injectTablePort({ name: 'users', rows: this.rows, paginator: this.paginator, load: () => this.load() });
 */
export function injectTablePort<Row extends object>(options: InjectTablePortOptions<Row>): void {
  const { filters, selection, paginator, sorter } = options;
  const asHandler = injectAsHandler();
  const handlers = (['load', 'find', 'create', 'update', 'remove'] as const).map((name) => {
    const handler = options[name] as ((...args: unknown[]) => unknown) | undefined;
    return [name, handler && ((...args: unknown[]) => asHandler(() => handler(...args)))];
  });
  const page: Cell<number> = {
    get: () => (paginator!()?.pageIndex ?? 0) + 1,
    set(page) {
      const { pageIndex: previousPageIndex, pageSize, length } = paginator!()!;
      paginator!()!.pageIndex = page - 1;
      paginator!()!.page.emit({ previousPageIndex, pageIndex: page - 1, pageSize, length } as never);
    },
  };
  const sort: Cell<Sort | undefined> = {
    get() {
      const { active, direction } = sorter!() ?? {};
      return direction ? ({ by: active, order: direction } as Sort) : undefined;
    },
    set(sort) {
      const change = { active: sort!.by, direction: sort!.order };
      Object.assign(sorter!()!, change).sortChange.emit(change as never);
    },
  };

  injectPort(
    tablePort<Row>({
      ...(paginator && { page, total: () => paginator()?.length ?? 0 }),
      ...(sorter && { sort }),
      ...options,
      ...Object.fromEntries(handlers),
      get sortable() {
        return options.sortable ?? [...(sorter?.()?.sortables.keys() ?? [])];
      },
      filters:
        filters && 'getRawValue' in filters
          ? {
              get: () => filters.getRawValue(),
              // A group refuses `undefined` for a control.
              set: (values: Values) =>
                filters.setValue(JSON.parse(JSON.stringify(values, (_, value) => value ?? null)) as never),
            }
          : filters,
      selection:
        selection && 'selected' in selection
          ? { get: () => selection.selected, set: (rows: Row[]) => selection.setSelection(...rows) }
          : selection,
    }),
  );
}

/** What is used of a route's configuration. */
interface RouteConfig {
  path?: string;
  title?: unknown;
  redirectTo?: unknown;
  outlet?: string;
  data?: Values;
  children?: RouteConfig[];
}

export interface InjectRouterPortOptions extends Partial<Pick<RouterPortOptions, 'name' | 'description' | 'routes'>> {
  /** `inject(Router)`. */
  router: { url: string; config: RouteConfig[]; navigateByUrl(url: string): Promise<unknown> };
  /** Whether this user may open a route and its children. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- The host knows its own `data`.
  allow?(route: { path: string; data: Record<string, any> }): unknown;
}

/**
 * Offers Angular's router. It reads each route's `title`, and `description`, `hidden` and `port` from its `data`. Call
 * it in the constructor of the root component.
 * @example
 * injectRouterPort({ router: inject(Router) });
 */
export function injectRouterPort({ router, allow = () => true, ...options }: InjectRouterPortOptions): void {
  const routesIn = (configs: RouteConfig[], parent: string): Route[] =>
    configs.flatMap(({ path: own, title, redirectTo, outlet, data = {}, children }) => {
      const path = own ? `${parent}/${own}` : parent;
      if (own === undefined || redirectTo !== undefined || outlet || data.hidden || !allow({ path: path || '/', data }))
        return [];
      if (children) return routesIn(children, path);
      const { description, port } = data as Partial<Route>;
      return { path: path || '/', title: typeof title === 'string' ? title : undefined, description, port };
    });

  injectPort(
    routerPort({
      routes: () => routesIn(router.config, ''),
      path: () => decodeURI(router.url.split(/[?#;]/)[0]!),
      navigate: (path) => router.navigateByUrl(path),
      ...options,
    }),
  );
}
