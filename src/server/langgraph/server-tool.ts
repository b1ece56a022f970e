// A server tool as the stages of a call see it. What it throws stays in the server's log, unless it is meant for the user.
import type { Tool } from '../../port/types.js';
import { inputSchema, isStandard } from '../../targets/schema.js';
import { isObject } from '../../util/json.js';
import { logError, SERVER_FAILED } from '../refusal.js';
import type { Owner, ServerTool } from './options.js';

/** `expose` is the mark that `http-errors` and Koa use. What decides the receipt's status is kept, and no words. */
function forUser(error: unknown, tool: string): unknown {
  if (isObject(error) && error.expose === true) return error;
  logError(`The tool "${tool}" threw:`, error);
  const { name, outcome } = isObject(error) ? error : ({} as Record<string, unknown>);
  return Object.assign(new Error(SERVER_FAILED), { name: name ?? 'Error', outcome });
}

export function offerServerTool(tool: ServerTool, owner: Owner): Tool {
  function rethrow(error: unknown): never {
    throw forUser(error, tool.name);
  }
  function guard<Given extends unknown[], Result>(work: (...given: Given) => Result): (...given: Given) => Result {
    return (...given) => {
      try {
        const result = work(...given);
        return result instanceof Promise ? (result.catch(rethrow) as Result) : result;
      } catch (error) {
        rethrow(error);
      }
    };
  }
  const { input, available, preview } = tool;
  const validator = input && isStandard(input) && input['~standard'];

  return {
    ...tool,
    available: available && guard(available.bind(tool)),
    preview: preview && guard(preview.bind(tool)),
    ...(validator && {
      input: { '~standard': { validate: guard((value: unknown) => validator.validate(value)) } },
      jsonSchema: inputSchema(tool as unknown as Tool),
    }),
    // A query builder is a thenable and no promise, so the result is awaited here.
    run: guard(async (value, call) => {
      const pending: typeof call.pending = (label, work) =>
        call.pending(label, typeof work?.then === 'function' ? Promise.resolve(work).catch(rethrow) : work);
      return await tool.run(value, { id: call.id, signal: call.signal, pending, ...owner });
    }),
  };
}
