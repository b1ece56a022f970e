export { formPort, type FormPortOptions } from './form/form-port.js';
export { routerPort, type Route, type RouterPortOptions } from './router-port.js';
export type { Cell, Source } from './source.js';
export type { Sort, TablePortOptions } from './table/options.js';
export { tablePort } from './table/table-port.js';
