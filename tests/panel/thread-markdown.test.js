import { marked } from 'marked';
import { describe, expect, it } from 'vitest';
import { ENGLISH } from '../../src/panel/strings/strings.ts';
import { threadMarkdown } from '../../src/panel/threads/thread-markdown.ts';
import { LOOPS } from '../session/loops.js';
import { testSession } from '../session/support.js';

const t = (key, values) => ENGLISH[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
const exported = async (session, id) =>
  threadMarkdown(await session.exportThread(id), t).replace(/\d{4}-\d\d-\d\d \d\d:\d\d/, 'DATE');

function account() {
  const state = { phone: '555-0100' };
  const input = { type: 'object', properties: { phone: { type: 'string' }, password: { type: 'string' } } };
  const actions = {
    save: { description: 'Save.', input, run: ({ phone }) => void (state.phone = phone) },
    close: { description: 'Close.', run: () => Promise.reject(new Error('It has a balance.')) },
  };
  return { name: 'account', description: 'An account.', inspect: () => state, actions };
}

describe.each(LOOPS)('a thread exported as Markdown, with the loop %s', (_, start) => {
  it('has what was said and how each call ended, without secrets and after redact', async () => {
    const save = { target: 'account', action: 'save', input: { phone: '555-0199', password: 'hunter2' } };
    const { session } = start({
      ports: [account()],
      turns: [{ calls: [save] }, { calls: [{ target: 'account', action: 'close' }] }, 'Saved **555-0199**.'],
      redact: (text) => text.replace(/555-01(\d\d)/g, 'xxx$1'),
    });
    await session.send('Set 555-0199 and hunter2');
    const { thread } = session.state;
    await session.newThread([], { keep: true });
    expect((await exported(session, thread)).split('\n').filter(Boolean)).toEqual([
      '# Set xxx99 and \\[secret\\]',
      'DATE',
      '## You',
      '> Set xxx99 and \\[secret\\]',
      '## Assistant',
      '- **Save · Account** (Done)',
      '  - Input: Phone xxx99, Password ••••••',
      '  - Phone: xxx00 → xxx99',
      '- **Close · Account** (Failed)',
      '  - It has a balance.',
      'Saved **xxx99**.',
    ]);
    await session.renameThread(thread, 'Call 555-0199 about hunter2');
    expect(await exported(session, thread)).toMatch(/^# Call xxx99 about \\\[secret\\\]\n/);
  });
});

it("keeps a user's text as text, and lets no reply load an image, add HTML or swallow the rest", async () => {
  const typed = '# one *two* <b>3</b>\n1. [a](b) &amp;';
  const reply = '<script>x</script> ![a](https://example.com/a.png) `<i>`\n\n```html\n<p>cut';
  const { session } = testSession({ turns: [reply, 'Last.'] });
  await session.send(typed);
  await session.send('Go on');
  const page = marked.parse(await exported(session));
  expect(page).toContain('<p># one *two* &lt;b&gt;3&lt;/b&gt;<br>1. [a](b) &amp;amp;</p>');
  expect(page).toContain('<code>&lt;i&gt;</code>');
  expect(page).toContain('<p>Last.</p>');
  expect(page).not.toMatch(/<script|<img/);
});
