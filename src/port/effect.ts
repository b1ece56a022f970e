import type { Action, Effect } from './types.js';

export const EFFECTS = ['read', 'view', 'write', 'destroy'] as const;

/** An action that is not known, or says nothing, is a write. */
export const effectOf = (action?: Pick<Action, 'effect' | 'readOnly'>): Effect =>
  action?.effect ?? (action?.readOnly ? 'read' : 'write');

export const isWrite = (effect: Effect): boolean => effect === 'write' || effect === 'destroy';
