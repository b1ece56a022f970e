// Sentences of the prompt that are true only for some chats. Our server is sent their names, and has the words itself.
const HINTS = {
  links: 'You may link to a path that you were shown, as in [Orders](/orders).',
  followUps:
    'End your final answer with up to three short messages that the user may want to send next, in their language and in their voice, one on each line between <follow_ups> and </follow_ups>.',
};

export type Hint = keyof typeof HINTS;

/** The host's instructions, after the hints that apply. A name that this version does not know is left out. */
export const withHints = (instructions = '', hints: readonly string[] = []): string =>
  [...Object.entries(HINTS).flatMap(([name, text]) => (hints.includes(name) ? text : [])), instructions]
    .filter(Boolean)
    .join('\n\n');
