import * as z from 'zod';

const content = z
  .union([z.string(), z.array(z.object({ text: z.string().optional() }))])
  .nullish()
  .transform((parts) => (Array.isArray(parts) ? parts.map(({ text }) => text ?? '').join('') : (parts ?? '')));

const messageSchema = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
  content,
  tool_call_id: z.string().optional(),
  tool_calls: z
    .array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }))
    .default([]),
});
export type Message = z.infer<typeof messageSchema>;

/** As real providers do, it takes only a history in which calls and results are paired. */
function pairingFault(messages: Message[]): string | undefined {
  let open: string[] = [];
  for (const { role, tool_call_id: id, tool_calls: calls } of messages) {
    if (role !== 'tool' && open.length > 0) break;
    if (role === 'tool' && !open.includes(id!)) return `The tool message "${id}" answers no open call.`;
    open = role === 'tool' ? open.filter((other) => other !== id) : calls.map((call) => call.id);
  }
  return open.length > 0 ? `The call "${open[0]}" is not followed by its tool message.` : undefined;
}

export const requestSchema = z.object({
  messages: z
    .array(messageSchema)
    .refine((messages) => messages.some(({ role }) => role === 'user'), 'There is no user message.')
    .superRefine((messages, context) => {
      const fault = pairingFault(messages);
      if (fault) context.addIssue(fault);
    }),
  tools: z
    .array(z.object({ function: z.object({ name: z.string(), parameters: z.unknown().optional() }) }))
    .default([]),
  stream: z.literal(true, 'The stand-in only streams.'),
});
export type ChatRequest = z.infer<typeof requestSchema>;
