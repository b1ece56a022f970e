/**
 * Puts text on the clipboard, and resolves to whether it got there. `near` is an element that the user can reach now,
 * such as the button that was clicked.
 */
export async function copyText(text: string, near: Element): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Plain HTTP has no `navigator.clipboard`, and a frame may not be allowed it. The older command copies a selection.
    const focused = (near.getRootNode() as ShadowRoot).activeElement as HTMLElement | null;
    const field = Object.assign(document.createElement('textarea'), { value: text, readOnly: true });
    field.style.cssText = 'position: fixed; opacity: 0';
    near.after(field);
    field.focus({ preventScroll: true });
    field.select();
    const copied = document.execCommand('copy');
    focused?.focus({ preventScroll: true });
    field.remove();
    return copied;
  }
}
