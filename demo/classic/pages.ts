// The pages of an app that loads a new one for every click. `html` escapes every value.
import { html } from 'hono/html';
import type { HtmlEscapedString } from 'hono/utils/html';

type Html = HtmlEscapedString | Promise<HtmlEscapedString>;

export interface Contact {
  id: number;
  name: string;
  phone: string;
}

export const WORDS = {
  en: {
    contacts: 'Contacts',
    about: 'Rendered by the server, with no framework and no build. Every click loads a new page.',
    workbench: 'Workbench',
    other: ['zh', '中文'],
    name: 'Name',
    phone: 'Phone',
    edit: 'Edit',
    open: 'Open a contact',
    form: 'Edit contact',
    save: 'Save',
    cancel: 'Cancel',
    saved: 'Saved.',
    noName: 'Name is empty',
    shortPhone: 'Phone is too short',
    suggestion: 'Change the phone of Harbour Books to 555-0142',
  },
  zh: {
    contacts: '联系人',
    about: '由服务器渲染，没有框架，也不需要构建。每次点击都会加载新页面。',
    workbench: '工作台',
    other: ['en', 'English'],
    name: '名称',
    phone: '电话',
    edit: '编辑',
    open: '打开联系人',
    form: '编辑联系人',
    save: '保存',
    cancel: '取消',
    saved: '已保存。',
    noName: '名称不能为空',
    shortPhone: '电话号码太短',
    suggestion: '把 Harbour Books 的电话改成 555-0142',
  },
};

export type Language = keyof typeof WORDS;

/** `receipt` tells the panel how the POST before this page ended. */
const page = (lang: Language, title: string, content: Html, receipt?: string): Html => {
  const words = WORDS[lang];
  return html`<!doctype html>
    <html lang="${lang}">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        ${receipt && html`<meta name="agent-receipt" content="${receipt}" />`}
        <title>${title} · agent-panel</title>
        <link rel="icon" href="/icon.svg" />
        <link rel="stylesheet" href="/classic/page.css" />
        <script type="module" src="/dist/agent-panel.js"></script>
        <script type="module" src="/classic/page.js"></script>
      </head>
      <body>
        <header>
          <p>${words.about}</p>
          <a href="/">${words.workbench}</a>
          <a href="?lang=${words.other[0]}" lang="${words.other[0]}">${words.other[1]}</a>
        </header>
        <main>
          <h1>${title}</h1>
          ${content}
        </main>
        <agent-panel
          endpoint="/v1"
          threads-endpoint="/threads"
          layout="floating"
          data-suggestion="${words.suggestion}"
        ></agent-panel>
      </body>
    </html>`;
};

export function listPage(lang: Language, contacts: Contact[], isSaved: boolean): Html {
  const words = WORDS[lang];
  const row = ({ id, name, phone }: Contact): Html =>
    html`<tr data-id="${id}">
      <th scope="row">${name}</th>
      <td>${phone}</td>
      <td><a href="/classic/contacts/${id}">${words.edit}</a></td>
    </tr>`;
  const content = html`${isSaved && html`<p role="status">${words.saved}</p>`}
    <table data-open="${words.open}">
      <thead>
        <tr>
          <th>${words.name}</th>
          <th>${words.phone}</th>
          <td></td>
        </tr>
      </thead>
      <tbody>
        ${contacts.map(row)}
      </tbody>
    </table>`;
  return page(lang, words.contacts, content, isSaved ? 'done' : undefined);
}

export function formPage(lang: Language, { name, phone }: Contact, error?: string): Html {
  const words = WORDS[lang];
  const content = html`<form method="post" data-agent-port="contact" aria-label="${words.form}">
    ${error && html`<p role="alert">${error}</p>`}
    <label>${words.name} <input name="name" value="${name}" required /></label>
    <label>${words.phone} <input name="phone" value="${phone}" type="tel" /></label>
    <div><button>${words.save}</button> <a href="/classic/">${words.cancel}</a></div>
  </form>`;
  return page(lang, words.form, content, error && `failed: ${error}`);
}
