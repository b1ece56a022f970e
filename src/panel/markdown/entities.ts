const REFERENCE = /&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,31});/gi;

function decode(reference: string): string {
  // The subtitle parser knows every HTML entity and, unlike the HTML parser, is open to a page under Trusted Types.
  const text = new VTTCue(0, 0, reference).getCueAsHTML().textContent;
  // It also reads the "&not" in "&notes;", which Markdown does not.
  return text.length > 1 && text.endsWith(';') ? reference : text;
}

/** Replaces character references, such as `&copy;` and `&#169;`, with their characters. */
export const decodeEntities = (text: string): string => text.replace(REFERENCE, decode);
