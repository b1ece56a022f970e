import {
  getCurrentInstance,
  isRef,
  nextTick,
  toValue,
  watch,
  type ComponentPublicInstance,
  type MaybeRefOrGetter,
  type Ref,
} from 'vue';
import { adaptedFormPort, type FormOptions } from '../kits/form/adapted-form.js';
import { valuesForm } from '../kits/form/values-form.js';
import type { Values } from '../kits/records.js';
import { routerPort, type RouterPortOptions } from '../kits/router-port.js';
import { currentValue, type Cell } from '../kits/source.js';
import type { Sort, TablePortOptions } from '../kits/table/options.js';
import { tablePort } from '../kits/table/table-port.js';
import { componentsIn } from './vue-components.js';
import { componentForm } from './vue-form.js';
import { usePort } from './vue-port.js';

/** A ref as it is, or a reactive object that is changed in place. */
const cellOf = (state: object): Cell<Values> =>
  isRef(state) ? (state as Ref<Values>) : { get: () => state as Values, set: (values) => Object.assign(state, values) };

/** `form` is the template ref of an `<el-form>` or `<a-form>`. Any other form gives its `values` and a `schema`. */
export type UseFormPortOptions = FormOptions &
  (
    { form: MaybeRefOrGetter<object | null | undefined> } | ({ values: object } & Required<Pick<FormOptions, 'schema'>>)
  );

/**
 * Offers a form, with the fields, labels, choices and rules that its template has. Call it in `setup`.
 * @example
 * useFormPort({ name: 'user', form: formRef, open: dialogVisible, submit: save, saved: rows });
 */
export function useFormPort(options: UseFormPortOptions): void {
  const instance = (): unknown => 'form' in options && toValue(options.form);
  const form =
    'form' in options
      ? componentForm(instance as () => ComponentPublicInstance)
      : valuesForm(cellOf(options.values), options.schema);
  const port = adaptedFormPort(form, options);
  usePort(port);
  // The initial values are those that the form has once its dialog is drawn.
  watch(
    () => [instance(), currentValue(options.open), currentValue(options.loading), form.values?.().id, options.key?.()],
    () => nextTick(port.revision!),
    { flush: 'post', immediate: true },
  );
}

export interface UseTablePortOptions<Row extends object> extends Omit<TablePortOptions<Row>, 'filters'> {
  /** The search form's model: a reactive object or a ref. */
  filters?: object;
}

/** What is read of an `<el-table>` or `<a-table>`. */
interface Column {
  type?: string;
  property?: string;
  dataIndex?: string;
  label?: string;
  title?: unknown;
  sortable?: unknown;
  order?: string | null;
}

/**
 * Offers a table. If the component has one `<el-table>` or `<a-table>`, its columns say what the model is shown, and
 * an `<el-table>` also gives its selection and server-side sorting. Call it in `setup`.
 * @example
 * useTablePort({ name: 'users', rows, total, page, filters, loading, load, remove: (user) => deleteUser(user.id) });
 */
export function useTablePort<Row extends object>(options: UseTablePortOptions<Row>): void {
  const component = getCurrentInstance()!;
  function table(): ComponentPublicInstance['$'] | undefined {
    const [first, second] = componentsIn(component, /^Table$/);
    return second ? undefined : first;
  }
  /** They are kept while a `v-if` takes the table away, so that the model is not shown other fields meanwhile. */
  let allColumns: Column[] = [];
  function columns(): Column[] {
    const found = table();
    allColumns = toValue(found?.exposed?.columns ?? found?.props.columns) ?? allColumns;
    return allColumns.filter((column) => column.property ?? column.dataIndex);
  }
  const selection: Cell<Row[]> = {
    get: () => (
      columns(),
      allColumns.some(({ type }) => type === 'selection') ? table()?.exposed!.getSelectionRows() : undefined
    ),
    set(rows) {
      const { clearSelection, toggleRowSelection } = table()!.exposed!;
      clearSelection();
      // The last argument keeps a row that the page calls not selectable from being selected.
      for (const row of rows) toggleRowSelection(row, true, false);
    },
  };
  const sort: Cell<Sort | undefined> = {
    get() {
      const column = columns().find(({ order }) => order);
      return column && { by: column.property!, order: column.order === 'ascending' ? 'asc' : 'desc' };
    },
    set: (sort) => table()!.exposed!.sort(sort!.by, `${sort!.order}ending`),
  };

  usePort(
    tablePort({
      sort,
      selection,
      ...options,
      filters: options.filters && cellOf(options.filters),
      get sortable() {
        return (
          options.sortable ?? columns().flatMap(({ sortable, property }) => (sortable === 'custom' ? property! : []))
        );
      },
      get columns() {
        const found = columns().map(({ property, dataIndex, label, title }) => [property ?? dataIndex, label ?? title]);
        return options.columns ?? (found[0] && Object.fromEntries(found));
      },
    }),
  );
}

/** What is read of a record of Vue Router. */
interface RouteRecord {
  path: string;
  name?: unknown;
  redirect?: unknown;
  components?: unknown;
  meta: Record<PropertyKey, unknown>;
  instances: Record<string, ComponentPublicInstance | null | undefined>;
}

interface Router {
  currentRoute: Ref<{ path: string; matched: RouteRecord[] }>;
  getRoutes(): RouteRecord[];
  resolve(path: string): { meta: Values };
  push(path: string): Promise<unknown>;
}

export interface UseRouterPortOptions extends Partial<Pick<RouterPortOptions, 'name' | 'description' | 'routes'>> {
  /** Whether this user may open a route, for an app that adds all routes for everybody. `meta` includes its parents'. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- The host knows its own `meta`.
  allow?(route: { path: string; meta: Record<string, any> }): unknown;
}

/**
 * Offers the app's Vue Router. It reads `title`, `description`, `hidden` and `port` from each route's `meta`. Call it
 * in the `setup` of the root component.
 * @example
 * useRouterPort({ allow: ({ meta }) => !meta.role || meta.role === user.role });
 */
export function useRouterPort({ allow = () => true, ...options }: UseRouterPortOptions = {}): void {
  const router = (getCurrentInstance()?.proxy as { $router?: Router } | undefined)?.$router;
  if (!router) throw new Error('useRouterPort() must be called in the setup of a component, after app.use(router).');

  usePort(
    routerPort({
      routes: () =>
        router
          .getRoutes()
          .filter(({ path, components, redirect }) => components && !redirect && !path.includes(':'))
          .map(({ path, name, meta: own }) => {
            const { meta } = router.resolve(path);
            const hidden = meta.hidden || meta.hideInMenu || meta.hideMenu || meta.link || !allow({ path, meta });
            const [title, description, port] = [own.title ?? meta.title ?? name, own.description, own.port].map(
              (text) => toValue(text)?.toString(),
            );
            return { path, title, description, port, hidden: Boolean(hidden) };
          }),
      path: () => router.currentRoute.value.path,
      navigate: (path) => router.push(path),
      rendered: () => router.currentRoute.value.matched.at(-1)?.instances.default?.$el?.isConnected ?? false,
      ...options,
    }),
  );
}
