export interface MarkdownOptions {
  /** Images load from these origins and from no other. */
  imageOrigins: readonly string[];
  strings: { copy: string; copied: string; code: string; table: string; image: string };
}
