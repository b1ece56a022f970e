import 'axe-core/axe.min.js';
import { expect } from 'chai';
import { answerOf, fieldsOf } from '../../src/panel/question/fields.ts';
import { indexedDbStore } from '../../src/storage/indexed-db-store.ts';
import { box, counter, mountPanel, onCleanUp, setTo, until, wordsOf } from '../support/panel.js';

const ask = (input) => ({ calls: [{ tool: 'ask_user', input }] });
const answerIn = ({ requests }) => JSON.parse(requests.at(-1).messages.at(-1).content).receipt.result.answer;
const key = (element, key, fields) =>
  element.dispatchEvent(
    new KeyboardEvent('keydown', { key, bubbles: true, composed: true, cancelable: true, ...fields }),
  );

function enter(field, value) {
  field.value = value;
  field.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true }));
}

const narrow = (properties) => mountPanel({ parent: box('width: 320px; height: 700px'), ...properties });

async function expectUsable({ panel, root }) {
  const { violations } = await window.axe.run(panel, { rules: { 'target-size': { enabled: true } } });
  expect(violations.map(({ id, nodes }) => `${id} ${nodes[0].html}`)).to.deep.equal([]);
  const transcript = root.querySelector('.transcript');
  expect(transcript.scrollWidth).to.equal(transcript.clientWidth);
}

describe('a question from the model', () => {
  it('is answered with one click, and shows its words as text', async () => {
    const chat = await narrow({
      askUser: true,
      turns: [ask({ question: '<b>Who</b>?', options: ['Alice A', '<i>B</i>'] }), 'OK.'],
    });
    const result = chat.panel.send('Go');
    await chat.shows('<b>Who</b>?');
    await expectUsable(chat);
    await chat.click('<i>B</i>');
    await result;
    expect(answerIn(chat.model)).to.equal('<i>B</i>');
    expect(wordsOf(await chat.find('.question .answer'))).to.equal('<i>B</i>');
    expect(chat.root.activeElement).to.equal(chat.root.querySelector('.question'));
  });

  it('is answered from the composer', async () => {
    const chat = await narrow({ askUser: true, turns: [ask({ question: 'Who?', options: ['A', 'B'] }), 'OK.'] });
    const result = chat.panel.send('Go');
    await chat.shows('Who?');
    chat.type('Neither');
    chat.press('Enter');
    await result;
    expect(answerIn(chat.model)).to.equal('Neither');
  });

  it('leaves what was entered in the composer, when the user comes back from another thread', async () => {
    const fields = [{ name: 'note' }, { name: 'size', options: ['S', 'M'] }, { name: 'rush', type: 'boolean' }];
    const turns = [ask({ question: 'Order?', fields })];
    const chat = await narrow({ askUser: true, storageKey: `user-${Math.random()}`, turns });
    void chat.panel.send('Go');
    enter(await chat.find('[aria-label=Note]'), 'No onions');
    chat.all('[type=radio]')[1].click();
    const { thread } = chat.panel.session.state;
    await chat.panel.newThread();
    expect(chat.panel.session.state.draft.text).to.equal('');
    await chat.panel.openThread(thread);
    await until(() => chat.textarea.value);
    expect(chat.textarea.value).to.equal('Note: No onions\nSize: M');
  });

  it('names a missing field, keeps what was entered, and sends typed values', async () => {
    const fields = [
      { name: 'note' },
      { name: 'count', label: 'How many', type: 'number', required: true },
      { name: 'rush', type: 'boolean' },
      { name: 'day', type: 'date' },
      { name: 'size', options: [...'123456'] },
    ];
    const chat = await narrow({
      askUser: true,
      turns: [ask({ question: 'Order?', options: ['Tea', 'Milk'], multiple: true, fields }), 'OK.'],
    });
    const result = chat.panel.send('Go');
    const form = await chat.find('.question form');
    const control = (label) => form.querySelector(`[aria-label="${label}"]`);
    let heard = 0;
    const listen = () => heard++;
    document.addEventListener('keydown', listen);
    onCleanUp(() => document.removeEventListener('keydown', listen));
    key(control('Note'), 'n');
    expect(heard).to.equal(0);

    form.querySelectorAll('.ticks input')[1].click();
    control('Note').value = ' Hot ';
    control('Size').selectedIndex = 2;
    await chat.click('Submit');
    await chat.shows('Missing or not valid: How many');
    expect(chat.root.activeElement).to.equal(control('How many'));
    await expectUsable(chat);
    control('How many').value = '2.5';
    await chat.click('Submit');
    await result;
    expect(answerIn(chat.model)).to.deep.equal({ choice: ['Milk'], note: 'Hot', count: 2.5, rush: false, size: '2' });
  });

  it('names an optional number that cannot be read, and neither leaves it out nor rounds it', async () => {
    const fields = [{ name: 'note' }, { name: 'order', type: 'number' }];
    const chat = await narrow({ askUser: true, turns: [ask({ question: 'Which?', fields }), 'OK.'] });
    const result = chat.panel.send('Go');
    const input = await chat.find('.question [type=number]');
    async function submit(text) {
      input.value = '';
      input.focus();
      document.execCommand('insertText', false, text);
      await chat.click('Submit');
    }
    for (const text of ['12e', '12345678901234567891']) {
      chat.root.querySelector('.form-problem').textContent = '';
      await submit(text);
      await chat.shows('Missing or not valid: Order');
      expect(chat.root.activeElement).to.equal(input);
    }
    await submit('12');
    await result;
    expect(answerIn(chat.model)).to.deep.equal({ order: 12 });
  });

  it("reads a server's schema with references, null branches and named options", () => {
    const fields = fieldsOf({
      $defs: { Size: { enum: [1, 2] }, Loop: { $ref: '#/$defs/Loop' } },
      properties: {
        size: { $ref: '#/$defs/Size' },
        note: { anyOf: [{ type: 'string' }, { type: 'null' }] },
        plan: {
          oneOf: [
            { const: 'a', title: 'Plan A' },
            { const: 'b', title: 'Plan B' },
          ],
        },
        extra: { $ref: '#/$defs/Loop' },
      },
    });
    expect(fields.map(({ kind }) => kind)).to.deep.equal(['choice', 'text', 'choice', 'json']);
    const data = new FormData();
    ['1', '', '0', '{"a":1}'].forEach((value, index) => data.append(index, value));
    expect(answerOf(fields, data)).to.deep.equal({ size: 2, plan: 'a', extra: { a: 1 } });
  });
});

describe('Edit and Regenerate', () => {
  it('lists what it undoes, keeps the edit if the user cancels, and rewinds the app', async () => {
    const { store } = counter();
    const tools = [{ name: 'send_mail', description: 'Mail.', run() {} }];
    const chat = await narrow({
      tools,
      turns: [{ calls: [setTo(5), { tool: 'send_mail' }] }, 'Old reply.', 'New reply.'],
    });
    const { root } = chat;
    await chat.panel.send('Five');
    await chat.click('Edit');
    const editor = await chat.find('.editor textarea');
    await until(() => root.activeElement === editor);
    expect(editor.value).to.equal('Five');
    editor.value = 'Six';
    key(editor, 'Enter', { isComposing: true });
    expect(chat.panel.session.state.busy).to.equal(false);
    key(editor, 'Enter');

    const card = await chat.find('.rewind');
    await until(() => root.activeElement === card);
    expect(wordsOf(card)).to.match(/will be undone Set value · Blue counter 5.*cannot be undone Send mail/);
    await expectUsable(chat);
    key(card, 'Escape');
    await until(() => !chat.panel.session.state.busy);
    expect([root.activeElement, editor.value, store.value]).to.deep.equal([editor, 'Six', 5]);

    await chat.click('Send');
    await chat.click('Undo and send');
    await chat.shows('New reply.');
    expect(store.value).to.equal(0);
    expect(wordsOf(root.querySelector('.rows'))).to.match(
      /^From a reply that was removed: Send mail Done.*Six New reply\.$/,
    );
    expect(root.activeElement).to.equal(chat.textarea);
  });

  it('keeps what was typed in one editor when another is opened', async () => {
    const chat = await narrow({ turns: ['One.', 'Two.'] });
    for (const text of ['A', 'B']) await chat.panel.send(text);
    await chat.click('Edit');
    const first = await chat.find('.editor textarea');
    await until(() => first.value === 'A');
    first.value = 'A, at length';
    await chat.click('Edit');
    await until(() => chat.root.activeElement?.value === 'B');
    expect(chat.all('.editor textarea').map(({ value }) => value)).to.deep.equal(['A, at length', 'B']);
  });

  it('stores the text of an open editor as the draft, until it is cancelled or sent', async () => {
    const storageKey = `user-${Math.random()}`;
    const chat = await narrow({ storageKey, turns: ['One.', 'Two.'] });
    const isStored = (text) => until(async () => (await indexedDbStore(storageKey).list())[0].draft === text);
    await chat.panel.send('A');
    for (const button of ['Cancel', 'Send']) {
      await chat.click('Edit');
      const editor = await chat.find('.editor textarea');
      await until(() => editor.value === 'A');
      enter(editor, 'A, at length');
      await isStored('A, at length');
      [...editor.form.querySelectorAll('button')].find((each) => wordsOf(each) === button).click();
      await isStored('');
    }
    await chat.shows('Two.');
    expect(chat.textarea.value).to.equal('');
  });

  it('opens a closed side bar to ask, and words the inputs as a card does', async () => {
    const chat = await mountPanel({
      layout: 'docked',
      lang: 'zh',
      tools: [{ name: 'save', description: 'Save.', input: { type: 'object' }, run() {} }],
      turns: [{ calls: [{ tool: 'save', input: { id: 7, enabled: true, password: 'hunter2' } }] }, '好了。'],
    });
    await chat.panel.send('保存');
    void chat.panel.regenerate();
    expect(wordsOf(await chat.find('.rewind li .muted'))).to.equal('7, 是, ••••••');
    await until(() => chat.panel.open);
  });

  it('closes the editor on Escape, and leaves the floating window open', async () => {
    const chat = await mountPanel({ layout: 'floating', open: true, turns: ['Hello.'] });
    await chat.panel.send('Hi');
    await chat.click('Edit');
    key(await chat.find('.editor textarea'), 'Escape');
    await until(() => chat.root.activeElement === chat.buttons('Edit')[0]);
    expect(chat.panel.open).to.equal(true);
  });

  it('offers Regenerate on the last reply only, also one with no words', async () => {
    const failure = Response.json({ error: { message: 'No.' } }, { status: 400 });
    const chat = await narrow({ turns: ['One.', failure, 'Two.'] });
    await chat.panel.send('A');
    await chat.panel.send('B');
    await chat.panel.updateComplete;
    expect(chat.buttons('Regenerate')).to.have.length(1);
    await chat.click('Regenerate');
    await chat.shows('Two.');
    expect(chat.panel.messages.map(({ content }) => content)).to.deep.equal(['A', 'One.', 'B', 'Two.']);
  });

  it('works from script', async () => {
    const { panel, next } = await narrow({ turns: ['One.', 'Two.', 'Three.'] });
    await panel.send('A');
    expect((await panel.regenerate()).text).to.equal('Two.');
    await panel.edit(panel.session.state.messages[0].id, 'B');
    expect(panel.messages.map(({ content }) => content)).to.deep.equal(['B', 'Three.']);
    const rated = next('feedback');
    panel.rate(panel.session.state.messages[1].id, 'up');
    expect(await rated).to.include({ rating: 'up', text: 'Three.' });
  });
});

describe('after a reply', () => {
  it('offers follow-ups and thumbs, in Chinese too', async () => {
    const chat = await narrow({
      lang: 'zh',
      followUps: true,
      feedback: true,
      turns: ['好了。\n<follow_ups>\n再来一次\n</follow_ups>', '完成。'],
    });
    await chat.panel.send('开始');
    const rated = chat.next('feedback');
    await chat.click('回复没有帮助');
    expect(await rated).to.include({ rating: 'down', text: '好了。', thread: chat.panel.session.state.thread });
    await chat.find('.thumb-down[aria-pressed=true]');
    await chat.find('.follow-ups');
    await expectUsable(chat);
    expect(wordsOf(chat.root.querySelector('.frame'))).not.to.include('follow_ups');
    await chat.click('再来一次');
    await chat.shows('完成。');
    expect(chat.all('.follow-ups')).to.have.length(0);
  });

  it('offers neither unless it is switched on', async () => {
    const chat = await narrow({ turns: ['Hi.\n<follow_ups>\nMore\n</follow_ups>'] });
    await chat.panel.send('Go');
    await until(() => chat.buttons('Regenerate').length);
    expect(chat.all('.thumb, .follow-ups')).to.have.length(0);
  });
});
