import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import * as z from 'zod';
import { FAULT_HEADER, type Fault } from '../shared/domain/faults.js';
import { SYMBOLS, type Ticker } from '../shared/domain/market.js';

/** Ends the request with `{error: message}`. The page shows the message as it is. */
export function refuse(status: ContentfulStatusCode, message: string): never {
  throw new HTTPException(status, { message });
}

export function check<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  return error
    ? refuse(
        400,
        z
          .prettifyError(error)
          .replace(/^✖ /gm, '')
          .replace(/\s*\n\s*/g, ' '),
      )
    : data;
}

export async function bodyOf<T>(context: Context, schema: z.ZodType<T>): Promise<T> {
  return check(schema, await context.req.json().catch(() => refuse(400, 'The body is not valid JSON.')));
}

export function symbolOf(context: Context): Ticker {
  const symbol = SYMBOLS.find((known) => known === context.req.param('symbol'));
  return symbol ?? refuse(404, `There is no such symbol. Choose one of ${SYMBOLS.join(', ')}.`);
}

export const hasFault = (context: Context, fault: Fault): boolean =>
  context.req.header(FAULT_HEADER)?.split(',').includes(fault) ?? false;

/** Lets milliseconds pass. A test passes its own, to hold or skip the demo's deliberate delays. */
export type Wait = (milliseconds: number) => Promise<unknown>;
