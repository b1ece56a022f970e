import type { Usage } from '../models/model.js';

/** Reported usage outside this range of the estimate is a provider that counts something else. */
const LEAST_SCALE = 0.4;
const MOST_SCALE = 4;
/** The next request is another mix of texts, so the last one's ratio fits it only roughly. */
const SCALE_MARGIN = 1.03;
/** No tokenizer needs less than this share of our estimate for ordinary text. */
const LEAST_RATIO = 0.45;
const USUAL_RATIO = 0.75;
/** The reports that a server with a small context can give. */
const LEAST_CUT = 1000;
const MOST_CUT = 33_000;
/** Tokens by which a count may be off for reasons of its own, such as a template's. */
const NOISE = 40;

/** Estimated tokens of one request. */
export interface RequestSize {
  total: number;
  /** Of that, images and reasoning, which a server may count at any size or leave out. */
  uncertain: number;
}

/** What the usage that a provider reports says about its tokenizer, and about the size of its context. */
export class UsageMeter {
  /** Reported tokens for each estimated one. */
  scale = 1;
  /** The context that the server was found to cut prompts to. */
  serverLimit?: number;
  #largest = 0;
  #ratio = USUAL_RATIO;
  /** While the window only grows, a whole prompt counts at least this plus `LEAST_RATIO` of its estimate. */
  #floor = 0;

  /** Takes in the usage of a request that the server read whole. */
  add({ input }: Usage, { total, uncertain }: RequestSize): void {
    if (!(input / total >= LEAST_SCALE)) return;
    this.scale = Math.min((input / total) * SCALE_MARGIN, MOST_SCALE);
    this.#largest = Math.max(this.#largest, input);
    if (uncertain > total / 2) return;
    this.#ratio = Math.min(1, (input - uncertain) / (total - uncertain));
    if (!uncertain) this.#floor = Math.max(this.#floor, input - LEAST_RATIO * total);
  }

  /** Something has left the window, so the next request may rightly count less than the last. */
  windowShrank(): void {
    this.#floor = 0;
  }

  /**
   * The size of the server's context, if this usage shows that the server cut the prompt. Ollama says nothing, and
   * reports what it kept: the newest messages that fit, or else exactly its context or half of it.
   */
  contextIfCut({ input, cached = 0 }: Usage, { total, uncertain }: RequestSize): number | undefined {
    if (input < LEAST_CUT || input > MOST_CUT || cached > input) return;
    const estimate = total - uncertain;
    const isTooSmall = input + NOISE < this.#floor + LEAST_RATIO * estimate;
    const isAtLimit = Math.abs(input - 2 ** Math.round(Math.log2(input))) <= 4 && input < 0.9 * this.#ratio * estimate;
    const largest = Math.max(this.#largest, input);
    // A provider that leaves cached tokens out of its count reports far less than any cut leaves.
    if (!(isTooSmall || isAtLimit) || input < largest * 0.4) return;
    // Contexts are usually powers of two. If fitting that one has not been enough, go by what the server has read.
    const context = 2 ** Math.ceil(Math.log2(largest));
    return context < (this.serverLimit ?? Infinity) ? context : largest;
  }
}
