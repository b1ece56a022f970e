import type { Usage } from '../models/model.js';
import type { Budget } from './events.js';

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
const LEAST_CONTEXT = 2048;
const MOST_CUT = 33_000;
/** Tokens by which a count may be off for reasons of its own, such as a template's. */
const NOISE = 40;

/** The estimated tokens of one request. */
export type RequestSize = Partial<Budget> & { total: number };

/** The estimate without images and reasoning, which a server may count at any size or leave out. */
const certainTokens = (size: RequestSize): number => size.total - (size.uncertain ?? 0);

/** What the usage that a provider reports says about its tokenizer, and about the size of its context. */
export class UsageMeter {
  /** Reported tokens for each estimated one. */
  scale = 1;
  /** The context that the server was found to cut prompts to. */
  serverLimit?: number;
  #largest = 0;
  #ratio = USUAL_RATIO;
  /** The last request whose count is known to be of its whole prompt, if the window has only grown since. */
  #anchor?: { input: number; size: RequestSize };

  /** Takes in the usage of a request that was not found to be cut. */
  add({ input }: Usage, size: RequestSize): void {
    const { total, uncertain = 0 } = size;
    if (!(input / total >= LEAST_SCALE)) return;
    this.scale = Math.min((input / total) * SCALE_MARGIN, MOST_SCALE);
    this.#largest = Math.max(this.#largest, input);
    if (uncertain > total / 2 || input < this.#leastCount(size)) return;
    this.#ratio = (input - uncertain) / (total - uncertain);
    if (!uncertain) this.#anchor = { input, size };
  }

  /** Something has left the window, so the next request may rightly count less than the last. */
  windowShrank(): void {
    this.#anchor = undefined;
  }

  /**
   * The size of the server's context, if this usage shows that the server cut the prompt. Ollama says nothing, and
   * reports what it kept: the newest messages that fit, or else exactly its context or half of it.
   */
  contextIfCut({ input, cached = 0 }: Usage, size: RequestSize): number | undefined {
    const largest = Math.max(this.#largest, input);
    // A provider that leaves cached tokens out of its count reports far less than any cut leaves.
    if (input < LEAST_CUT || input > MOST_CUT || cached > input || input < largest * 0.4) return;
    const expected = this.#ratio * certainTokens(size);
    const isAtLimit = Math.abs(input - 2 ** Math.round(Math.log2(input))) <= 4 && input < 0.9 * expected;
    if (!isAtLimit && input + NOISE >= this.#leastCount(size)) return;
    // Contexts are usually powers of two. If fitting that one has not been enough, go by what the server has read.
    const context = Math.max(LEAST_CONTEXT, 2 ** Math.ceil(Math.log2(largest)));
    if (context >= (this.serverLimit ?? Infinity)) return largest;
    // The servers behind a router count differently, so a low count means nothing while the prompt would fit.
    return expected > 0.95 * context ? context : undefined;
  }

  /** The fewest tokens that any tokenizer could count in this request. */
  #leastCount(size: RequestSize): number {
    const { input = 0, size: earlier } = this.#anchor ?? {};
    const growth =
      earlier && earlier.tools === size.tools && earlier.instructions === size.instructions
        ? certainTokens(size) - earlier.total
        : -1;
    return growth < 0 ? LEAST_RATIO * certainTokens(size) : input + LEAST_RATIO * growth;
  }
}
