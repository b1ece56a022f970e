// One place on the page, where a port is mounted, replaced, loaded and paged.
import { PASSWORD } from './records.js';

/** What each port has, by its name. A table shows one page of its rows, and loads it again after every change. */
const KINDS = {
  doc: { hasKey: true, hasRevision: true },
  keyless: { hasRevision: true },
  unrevised: { hasKey: true },
  bare: {},
  table: { hasKey: true, hasRevision: true, isTable: true },
  baretable: { isTable: true },
};
const LOAD_TIMES = { quick: 20, slow: 200, fails: 20, late: 5500 };
const PAGE_SIZE = 2;
/** What a table holds while it has no data. */
export const NO_DATA = { rows: [], total: 'none' };

export class View {
  locked = false;
  page = 0;
  #loads = 0;
  #timer;

  /** `nextLoad` says how a load goes, and `actionsFor` makes the actions of one mounting. */
  constructor({ name, records, mount, nextLoad, actionsFor }) {
    Object.assign(this, KINDS[name], { name, records, record: records[0], mount, nextLoad, actionsFor });
    this.remount();
  }

  /** Which mounting shows which object, as far as its port says. Nothing, while it is off the page. */
  get instance() {
    return this.mounting.element.isConnected ? this.#instanceOf(this.mounting.serial) : undefined;
  }

  #instanceOf(serial) {
    return this.hasKey ? `${serial}/${this.record.key}` : `${serial}`;
  }

  remount() {
    this.mounting?.unmount();
    this.load();
    this.mounting = this.mount((serial) => {
      const instance = () => this.#instanceOf(serial);
      return {
        name: this.name,
        description: 'Rows.',
        title: instance,
        ...(this.hasKey && { key: () => this.record.key }),
        ...(this.hasRevision && { revision: () => this.record.revision + this.#loads }),
        ...(this.isTable && { loading: () => this.loading, loadError: () => this.loadError }),
        inspect: () => ({
          version: `${serial}/${this.record.key}#${this.record.edits}`,
          password: PASSWORD,
          error: `${PASSWORD} is weak`,
          ...(this.isTable ? this.shown : { rows: this.record.rows }),
        }),
        actions: this.actionsFor(this, instance),
      };
    });
  }

  openOtherRecord() {
    this.record = this.records.find((record) => record !== this.record);
    this.load();
  }

  turnPage() {
    this.page = 1 - this.page;
    this.load();
  }

  load() {
    if (!this.isTable) return;
    const how = this.nextLoad();
    Object.assign(this, { loading: true, loadError: undefined, shown: NO_DATA });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const { rows } = this.record;
      this.loading = false;
      this.#loads++;
      if (how === 'fails') this.loadError = new Error('No list.');
      else this.shown = { rows: rows.slice(this.page * PAGE_SIZE).slice(0, PAGE_SIZE), total: rows.length };
    }, LOAD_TIMES[how]);
  }
}
