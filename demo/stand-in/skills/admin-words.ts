// The words of the admin demo, in both languages.
import type { Clause } from '../words.js';

export type Fields = Record<string, string>;

const CHOICES: Record<string, Record<string, RegExp>> = {
  department: {
    sales: /\bsales\b|销售/,
    support: /\bsupport\b|客服/,
    engineering: /\bengineering\b|研发|工程/,
    finance: /\bfinance\b|财务/,
  },
  role: {
    admin: /\badmin(istrator)?s?\b|管理员/,
    editor: /\beditors?\b|[为成是有]编辑|编辑(角色|权限|者)/,
    viewer: /\bviewers?\b|访客/,
  },
  status: {
    disabled: /\b(disabled?|deactivated?|inactive|suspend(ed)?|block(ed)?)\b|停用|禁用/,
    active: /\b(enabled?|(re)?activated?|active)\b|启用/,
  },
};

const EMAIL = /[\w.+-]+@[\w-]+(\.[\w-]+)*/;

/** The choices that a text names. Of "from Sales to Finance", that is the later one. */
export function choicesIn(text: string): Fields {
  const words = text.replace(EMAIL, '');
  const found = Object.entries(CHOICES).flatMap(([field, values]) =>
    Object.entries(values).map(([value, pattern]) => ({ field, value, at: words.search(pattern) })),
  );
  const named = found.filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at);
  return Object.fromEntries(named.map(({ field, value }) => [field, value]));
}

/** The values of a user's fields that a clause gives. */
export function fieldsIn({ text, typed }: Clause): Fields {
  const email = EMAIL.exec(typed)?.[0];
  const phone = /(?:phone|number|电话|手机)\D*(?:user ?\d+\D*)?(\d[\d -]{3,}\d)/i.exec(typed)?.[1];
  return { ...choicesIn(text), ...(email && { email }), ...(phone && { phone }) };
}

/** The sample users that a clause names: "user07", "User 7". */
export const usernamesIn = ({ text }: Clause): string[] =>
  [...text.replace(EMAIL, '').matchAll(/(?:\buser|用户) ?(\d+)/g)].map(
    ([, digits]) => `user${digits!.padStart(2, '0')}`,
  );

/** Any other name, where the words mark it as one. */
export const givenNameIn = ({ typed }: Clause): string | undefined =>
  (/(?:named|called|名为|名叫|叫)\s*["“]?([\w.-]+)/i.exec(typed) ??
    /(?:\buser|\baccount|用户|账号)\s*["“]?(?!(?:in|to|for|as|who|that)\b)(?<![a-z])([a-z][\w.-]*)/i.exec(typed) ??
    /^(?:please |请)?(?:make|delete|remove|disable|enable|edit|move|把|将|删除|停用|启用|编辑)\s*(?!(?:the|all|every|an?|it|them)\b)([a-z][\w.-]*)/i.exec(
      typed,
    ))?.[1];
