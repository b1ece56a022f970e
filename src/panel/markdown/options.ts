import type { Fences } from './fences.js';

export interface MarkdownOptions {
  /** Fires `agent-link`, and holds what the host draws. */
  panel: HTMLElement;
  /** Images load from these origins and from no other. */
  imageOrigins: readonly string[];
  fences?: Fences;
  strings: { copy: string; copied: string; code: string; table: string; image: string };
}
