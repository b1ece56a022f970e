// A server tool as the stages of a call see it. What it throws stays in the server's log, unless it is meant for the user.
import { readThrown, throwIfErrorResponse } from '../../calls/thrown.js';
import type { Tool } from '../../port/types.js';
import { inputSchema, isStandard } from '../../targets/schema.js';
import { isObject } from '../../util/json.js';
import { logError, SERVER_FAILED } from '../refusal.js';
import type { Owner, ServerTool } from './options.js';

export function offerServerTool(tool: ServerTool, owner: Owner): Tool {
  /** `expose` is the mark that `http-errors` and Koa use. Even with it, the error's cause stays behind. */
  function forUser(error: unknown): Error {
    if (isObject(error) && error.expose === true) {
      return Object.assign(new Error(String(error.message)), { fields: error.fields });
    }
    logError(`The tool "${tool.name}" threw:`, error);
    return new Error(SERVER_FAILED);
  }

  /** Keeps what decides the receipt's status. A request with no answer is known by the error's name. */
  async function guard<Result>(work: () => Result): Promise<Awaited<Result>> {
    try {
      return throwIfErrorResponse(await work());
    } catch (error) {
      const { outcome } = await readThrown(error);
      throw Object.assign(forUser(error), outcome === 'lost' ? { name: 'AbortError' } : { outcome });
    }
  }

  function available(): boolean | string {
    try {
      return tool.available!();
    } catch (error) {
      throw forUser(error);
    }
  }

  const validator = tool.input && isStandard(tool.input) && tool.input['~standard'];
  return {
    ...tool,
    available: tool.available && available,
    preview: tool.preview && ((input) => guard(() => tool.preview!(input))),
    ...(validator && {
      input: { '~standard': { validate: (value: unknown) => guard(() => validator.validate(value)) } },
      jsonSchema: inputSchema(tool as unknown as Tool),
    }),
    run(input, { id, signal, pending }) {
      const guardedPending: typeof pending = (label, work) =>
        pending(label, typeof work?.then === 'function' ? guard(() => work) : work);
      return guard(() => tool.run(input, { id, signal, pending: guardedPending, ...owner }));
    },
  };
}
