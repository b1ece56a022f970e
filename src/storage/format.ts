import { isObject } from '../util/json.js';

/** The version of the event log's format, in stored threads, traces and checkpoints alike. */
export const FORMAT_VERSION = 2;

/** The fields of version 1 that have another name in version 2. */
const RENAMED = new Map([
  ['sightings', 'shownTargets'],
  ['slips', 'corrections'],
  ['carry', 'providerState'],
]);

/** Returns a log of an older format `version` in the current one. What is not a log is returned as it is. */
export function migrateEvents<Events>(events: Events, version: number): Events {
  if (version >= FORMAT_VERSION || !Array.isArray(events)) return events;
  const renamed = (event: object): object =>
    Object.fromEntries(Object.entries(event).map(([field, value]) => [RENAMED.get(field) ?? field, value]));
  return events.map((event) => (isObject(event) ? renamed(event) : event)) as Events;
}
