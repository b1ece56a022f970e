import { ancestorsOf, fillsWindow } from './find-modal.js';

const WIDTH = 'var(--agent-panel-docked-width, 0px)';

/**
 * Moves a dialog out from under the side bar. A dialog is placed by a fixed element, which the root's margin does not
 * reach. An animation overrides that element's styles without touching its attributes; cancel it to undo that.
 */
export function moveAside(dialog: Element, side: 'left' | 'right'): Animation | undefined {
  const fixed = ancestorsOf(dialog).find((element) => getComputedStyle(element).position === 'fixed');
  if (!fixed || getComputedStyle(fixed)[side] !== '0px') return undefined;
  const styles = { [side]: WIDTH, ...(fillsWindow(fixed) && { maxWidth: `calc(100% - ${WIDTH})` }) };
  return fixed.animate([styles, styles], { fill: 'forwards' });
}
