import type { PanelOptions } from '../options.js';

/** How the panel is drawn. On a phone, the floating and the docked layout are a `sheet`, which can be `lowered`. */
export type Shape = 'inline' | 'floating' | 'docked' | 'sheet' | 'lowered';

export const isPhone = (): boolean => matchMedia('(max-width: 520px), (max-height: 420px)').matches;

export const layoutOf = ({ layout }: PanelOptions): Shape =>
  layout === 'floating' || layout === 'docked' ? layout : 'inline';
