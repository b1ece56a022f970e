export const SENTENCES_ZH: Record<string, string> = {};
