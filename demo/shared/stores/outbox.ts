import * as z from 'zod';
import { settingsSchema } from '../domain/chart-settings.js';
import { SYMBOLS } from '../domain/market.js';
import type { Memory } from './market-store.js';

const MEMORY_KEY = 'workbench.outbox.1';
const unsentSchema = z.object({ symbol: z.enum(SYMBOLS), from: settingsSchema, to: settingsSchema });

export type UnsentEdit = z.infer<typeof unsentSchema>;

/** Keeps the edits that wait behind another save, so that a reload does not lose them. */
export function createOutbox(memory?: Memory) {
  const unsent = new Set<UnsentEdit>();
  const store = () => memory?.setItem(MEMORY_KEY, JSON.stringify([...unsent]));

  return {
    /** Those that the page before this one never sent. */
    leftOver(): UnsentEdit[] {
      try {
        return z.array(unsentSchema).parse(JSON.parse(memory?.getItem(MEMORY_KEY) ?? '[]'));
      } catch {
        return [];
      }
    },

    /** Returns the function to call before the edit is sent. An edit that is not valid is not kept. */
    keep(edit: UnsentEdit): () => void {
      if (unsentSchema.safeParse(edit).success) unsent.add(edit);
      store();
      return () => void (unsent.delete(edit) && store());
    },
  };
}
