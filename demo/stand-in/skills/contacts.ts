import type { Data } from '../page.js';
import { invoke, type Skill, type Task } from '../skill.js';

export const contacts: Skill = {
  needs: ['contacts', 'contact'],
  example: ['Change the phone of Maple Bakery to 555-0142', '把 Maple Bakery 的电话改成 555-0142'],
  read: (clauses, { say }) =>
    clauses.flatMap((clause): Task[] => {
      const phone = /\+?\d[\d -]*/.exec(clause.typed)?.[0].trim();
      if (!phone || clause.asks || !/phone|number|电话|号码/.test(clause.text)) return [];
      clause.understood = true;
      const { at, text } = clause;
      const isNamed = (name: string): boolean => text.includes(name.split(' ')[0]!.toLowerCase());

      const open: Task['plan'] = (page) => {
        const list = page.find('contacts');
        const row = list?.state?.find(({ name }: Data) => isNamed(name));
        if (!row) return list ? [say('Which contact?', '请告诉我是哪位联系人。')] : [];
        return [{ call: invoke(list!, 'open', { id: row.id }), about: say(`Open ${row.name}`, `打开 ${row.name}`) }];
      };
      const save: Task['plan'] = (page) => {
        const form = page.find('contact');
        if (!form) return [];
        const name = String(form.state?.draft?.name);
        if (!isNamed(name) && !/\b(this|the phone to)\b|^把?电话|这/.test(text)) {
          return [say(`This form is for ${name}. Go back to the list first.`, `这是 ${name} 的表单，请先返回列表。`)];
        }
        return [
          { call: invoke(form, 'fill', { phone }), about: say(`Enter ${phone}`, `填写 ${phone}`) },
          { call: invoke(form, 'submit'), about: say('Save the contact', '保存联系人') },
        ];
      };
      return [
        { at, plan: open },
        { at, waits: true, plan: save },
      ];
    }),
};
