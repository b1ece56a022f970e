/** Safari ends a composition before the Enter that confirmed it, and marks that key with 229 alone. */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;

/** The page sees keys typed in a field of ours as pressed on the panel, and would take them for its shortcuts. */
export function keepKey(event: KeyboardEvent): void {
  const isThePages = event.ctrlKey || event.metaKey || event.key === 'Tab' || event.key === 'Escape';
  if (!isThePages || isComposing(event)) event.stopPropagation();
}
