/** A request that the server turns down. It is answered in OpenAI's error shape, which any client can show. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }

  toResponse(): Response {
    const { status, code, message, headers } = this;
    return Response.json({ error: { message, code } }, { status, headers });
  }
}

/** Writes to the server's log what the caller must not see. */
export const logError = (...causes: unknown[]): void => console.error('agent-panel:', ...causes);

/** All that a caller is told of an error that was not written for them. */
export const SERVER_FAILED = 'The server failed. Its log says why.';
