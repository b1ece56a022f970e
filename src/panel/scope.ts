import { registryOf } from '../targets/registry.js';
import { reportOnce } from '../util/report.js';
import type { Target, Targets } from '../targets/target.js';
import type { PanelOptions } from './options.js';

/** A scope that matches nothing gives no ports, never all of them. */
function scopeOf(panel: PanelOptions): Element | null | undefined {
  const selector = panel.scope?.trim();
  if (!selector) return undefined;
  try {
    const root = panel.getRootNode() as ParentNode;
    return panel.closest(selector) ?? root.querySelector(selector) ?? panel.ownerDocument.querySelector(selector);
  } catch {
    reportOnce(`"scope" is not a valid selector: ${selector}`);
    return null;
  }
}

/** The targets that a panel may reach, wherever it stands at the moment. */
export function scopedTargets(panel: PanelOptions): Targets {
  const now = (): Targets => registryOf(panel.ownerDocument).within(() => scopeOf(panel));
  return { list: (): Target[] => now().list(), get: (id) => now().get(id) };
}
