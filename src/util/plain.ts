import { isBuiltIn } from './json.js';
import { localIsoString } from './local-time.js';

/** What JSON would lose or choke on, in a form that it keeps. */
export function plain(value: object): unknown {
  // A date's own JSON is in UTC, which can be another day than the user sees. Day.js and Moment have `toDate`.
  const date = 'toDate' in value && typeof value.toDate === 'function' ? value.toDate() : value;
  if (Object.prototype.toString.call(date) === '[object Date]') return isNaN(date) ? null : localIsoString(date);
  if ('toJSON' in value && typeof value.toJSON === 'function') return value.toJSON();
  if ('__v_isRef' in value && 'value' in value) return value.value;
  if (value.constructor === Object) return value;
  if (isBuiltIn(value, 'Error')) return { name: value.name, message: value.message };
  if (isBuiltIn(value, 'Promise')) return '[a promise]';
  if (isBuiltIn(value, 'Map') || isBuiltIn(value, 'Set')) return [...value];
  return value;
}
