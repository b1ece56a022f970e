// Writes the rows' receipts to the log, several to an event. A row may start only once a stored event has reserved it,
// so after a reload no row that ran can read as not run. The next reservation is stored while earlier rows run.
import { fit, fitText } from '../../util/fit.js';
import type { CallContext } from '../call-context.js';
import type { RowReceipt, RowsEvent } from '../call-events.js';
import type { Outcome } from '../receipt.js';

/** Milliseconds of work that one reservation covers, unless the store is slow. */
const RESERVED_TIME = 300;
/** A slow store gets this many times its own delay, so that no row waits for it. */
const STORE_DELAYS = 3;
const MOST_RESERVED = 500;
const TEXT_LIMIT = 300;

/** A row's receipt keeps what the host said, and not the advice for the model. */
export function rowReceipt(row: number, { receipt, reason }: Outcome, resultLimit = TEXT_LIMIT): RowReceipt {
  const { status, code, fields, result } = receipt;
  return {
    row,
    status,
    ...(code && { code }),
    ...(reason && { reason: fitText(reason, TEXT_LIMIT) }),
    ...(fields && { fields }),
    ...(result !== undefined && { result: fit(result, resultLimit) }),
  };
}

export class RowLog {
  readonly events: RowsEvent[] = [];
  readonly #call: string;
  readonly #context: CallContext;
  #receipts: RowReceipt[] = [];
  #written = performance.now();
  /** How many rows the last reservation covers, and how many the last stored one does. */
  #reserved = 0;
  #stored = 0;
  #storing?: Promise<void>;
  #storeDelay = 0;
  /** Milliseconds for each of the latest rows. */
  #rowTime?: number;
  #rowBegan = 0;

  constructor(call: string, context: CallContext) {
    this.#call = call;
    this.#context = context;
  }

  add(receipt: RowReceipt): void {
    this.#receipts.push(receipt);
  }

  write(fields: Pick<RowsEvent, 'reserved' | 'rest'> = {}): void {
    const event: RowsEvent = { type: 'rows', call: this.#call, receipts: this.#receipts, ...fields };
    this.#receipts = [];
    this.#written = performance.now();
    this.events.push(event);
    this.#context.record(event);
  }

  /** Keeps the card's progress moving. */
  writeIfDue(): void {
    if (this.#receipts.length && performance.now() - this.#written > RESERVED_TIME) this.write();
  }

  /** Resolves once the row at `index` of `rows` may start. Call it for each row in turn. */
  async reserve(rows: readonly { row: number }[], index: number): Promise<void> {
    const took = performance.now() - this.#rowBegan;
    if (index > 0) this.#rowTime = (this.#rowTime ?? took) * 0.8 + took * 0.2;
    const time = Math.max(RESERVED_TIME, this.#storeDelay * STORE_DELAYS);
    const size = Math.min(Math.ceil(time / (this.#rowTime ?? time)), MOST_RESERVED);
    do {
      const isRunningOut = this.#reserved < rows.length && this.#reserved - index <= size / 2;
      if (isRunningOut && !this.#storing) this.#store(rows, Math.min(index + size, rows.length));
      else this.writeIfDue();
      if (index >= this.#stored) await this.#storing;
    } while (index >= this.#stored);
    this.#rowBegan = performance.now();
  }

  #store(rows: readonly { row: number }[], count: number): void {
    const began = performance.now();
    this.#reserved = count;
    this.write({ reserved: rows[count - 1]!.row });
    this.#storing = this.#context.stored().then(() => {
      this.#storeDelay = performance.now() - began;
      this.#stored = count;
      this.#storing = undefined;
    });
  }
}
