// A model writes its calls in markup that the server is meant to parse. When the server fails to, it comes as text.

/** How the model families start a call, and the special tokens of any chat template. */
const MARKUP =
  /<\/?(?:[\w-]{1,12}:)?(?:tool_calls?|tool_use|tools|toolcall|function_calls?|start_function_call|longcat_tool_call)>|<(?:function[= ]|invoke name=)|<\/?(?:[|｜] ?DSML|｜)|<\|[\w-]{1,40}\|?>|\[TOOL_(?:CALLS|REQUEST)\]|✿FUNCTION✿/;
/** Tokens that end or decorate an answer. They are dropped, and the answer stands. */
const HARMLESS =
  /<\|(?:im_end|eot_id|eom_id|end|endoftext|end_of_text|return|(?:begin|end)_of_box)\|>|<｜end▁of▁sentence｜>|<end_of_turn>|<\/?think>/;
const TOKEN = new RegExp(`(\`+|~~~+|\n)|(${HARMLESS.source})|${MARKUP.source}`, 'gi');
/** The end of a delta that the next one could turn into a token. */
const UNFINISHED = /(?:`+|~+|<[^<>\s]*(?: \w*)?|\[[A-Z_]*|✿[A-Z]*)$/;
const LONGEST_TOKEN = 60;
const LONGEST_OPENING = 200;

export const hasMarkup = (text: string): boolean => MARKUP.test(text);

/** Passes a streamed text on, up to its first control markup. Markup in a code span or a code block is only quoted. */
export class MarkupFilter {
  /** All that was passed on. */
  text = '';
  /** The text from the first markup on. */
  markup = '';
  readonly #openings: string[];
  #held = '';
  #hasBegun = false;
  /** The backticks or tildes that opened the code that the text is in. */
  #fence = '';

  /** A text that starts as a JSON call to one of `toolNames` is markup too. */
  constructor(toolNames: readonly string[]) {
    this.#openings = toolNames.map((name) => `{"name":${JSON.stringify(name)}`);
  }

  /** Takes the next delta, and returns what may be shown of the text so far that was not shown before. */
  push(delta: string, isLast = false): string {
    let text = this.#held + delta;
    this.#held = '';
    if (!this.#hasBegun) {
      const start = text.replace(/\s/g, '').replace(/^(`{1,3}[a-z_]*)?\[?/, '');
      const mayBeCall = text.length < LONGEST_OPENING && this.#openings.some((opening) => opening.startsWith(start));
      if (this.#openings.some((opening) => start.startsWith(opening))) [this.markup, text] = [text, ''];
      else if (mayBeCall && !isLast) return ((this.#held = text), '');
      this.#hasBegun = true;
    }
    if (this.markup) return ((this.markup += text), '');
    if (!isLast) this.#held = UNFINISHED.exec(text.slice(-LONGEST_TOKEN))?.[0] ?? '';
    const shown = this.#scan(text.slice(0, text.length - this.#held.length));
    this.text += shown;
    return shown;
  }

  #scan(text: string): string {
    // `matchAll` copies its pattern, which costs more than the search.
    if (text.search(TOKEN) < 0) return text;
    let shown = '';
    let from = 0;
    for (const { 0: token, 1: delimiter, 2: harmless, index } of text.matchAll(TOKEN)) {
      if (delimiter) this.#trackCode(delimiter);
      if (delimiter || this.#fence) continue;
      shown += text.slice(from, index);
      from = index + token.length;
      if (harmless) continue;
      this.markup = text.slice(index);
      return shown;
    }
    return shown + text.slice(from);
  }

  #trackCode(delimiter: string): void {
    const fence = this.#fence;
    // A code span that is never closed ends with its line.
    if (delimiter === '\n') this.#fence = fence.length < 3 ? '' : fence;
    else if (!fence) this.#fence = delimiter;
    else if (delimiter === fence || (fence.length >= 3 && delimiter.startsWith(fence))) this.#fence = '';
  }
}
