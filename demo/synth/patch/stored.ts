// The canvas as the browser keeps it.
import * as z from 'zod';
import { MODULE_TYPES, type Module, type Patch } from './modules.js';
import type { Places } from './places.js';
import { canvasReducers, withModule } from './reducers.js';

export const STORAGE_KEY = 'synth-canvas';
const VERSION = 1;

export interface Canvas {
  patch: Patch;
  places: Places;
}

const type = z.enum(MODULE_TYPES);
const schema = z.object({
  version: z.literal(VERSION),
  patch: z.object({
    modules: z.array(
      z.object({
        id: z.string().regex(/^(?:output|[a-z]+-\d+)$/),
        type,
        parameters: z.record(z.string(), z.union([z.number(), z.string()])),
      }),
    ),
    cables: z.array(z.object({ from: z.string(), to: z.string() })),
    made: z.partialRecord(type, z.int().nonnegative()),
  }),
  places: z.record(z.string(), z.object({ x: z.number(), y: z.number() })),
});

export const writeCanvas = ({ patch, places }: Canvas): string => JSON.stringify({ version: VERSION, patch, places });

/** Throws for another version, and for a patch that the reducers could not have made. */
export function readCanvas(text: string): Canvas {
  const { patch, places } = schema.parse(JSON.parse(text));
  const unwired = (patch.modules as Module[]).reduce<Patch>(withModule, { ...patch, modules: [], cables: [] });
  return { patch: patch.cables.reduce((wired, cable) => canvasReducers.connect(wired, cable).state, unwired), places };
}
