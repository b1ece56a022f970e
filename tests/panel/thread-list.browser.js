import { expect } from 'chai';
import { mountPanel, onCleanUp, until, wordsOf } from '../support/panel.js';

const key = (target, name) =>
  target.dispatchEvent(new KeyboardEvent('keydown', { key: name, bubbles: true, composed: true }));

async function openList(properties) {
  const mounted = await mountPanel({
    storageKey: `list-${Math.random()}`,
    turns: ['Apples.', '香蕉。'],
    ...properties,
  });
  const { panel, all, find } = mounted;
  onCleanUp(() => panel.deleteThreads());
  await panel.send('First');
  await panel.newThread();
  await panel.send('Second');
  (await find('.history button')).click();
  const lists = (titles) => until(() => all('.thread span').map(wordsOf).join() === titles);
  await lists('Second,First');
  /** Presses a button as the keyboard does, with the focus on it. */
  const choose = async (name) => {
    const button = await until(() => mounted.buttons(name)[0]);
    button.focus();
    button.click();
    await panel.updateComplete;
  };
  return { ...mounted, lists, choose };
}

describe('the list of threads', () => {
  it('renames a thread, and Escape gives up the new title without closing the list', async () => {
    const { panel, root, choose, lists, find } = await openList();
    await choose('Rename "First"');
    Object.assign(root.activeElement, { value: 'Dropped' });
    key(root.activeElement, 'Escape');
    await lists('Second,First');
    await choose('Rename "First"');
    Object.assign(await find('li input'), { value: ' Fruit ' }).form.requestSubmit();
    await lists('Second,Fruit');
    expect(wordsOf(root.activeElement)).to.match(/^Fruit/);
    expect((await panel.listThreads())[1].title).to.equal('Fruit');
  });

  it('searches what was said, in Chinese too', async () => {
    const { root, find, lists, shows } = await openList({ lang: 'zh' });
    const field = await find('[part=search]');
    const search = (value) => Object.assign(field, { value }).dispatchEvent(new InputEvent('input', { bubbles: true }));
    search('ＡＰＰＬＥ');
    await lists('First');
    await shows('Apples.');
    key(field, 'Enter');
    expect(wordsOf(root.activeElement)).to.match(/^First/);
    search('香蕉');
    await lists('Second');
    search('pear');
    await shows('没有找到相关对话。');
    key(field, 'Escape');
    await lists('Second,First');
  });

  it('saves a thread that is not open as a Markdown file', async () => {
    const { choose } = await openList();
    const { click } = HTMLAnchorElement.prototype;
    const saved = new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = function () {
        resolve(this);
      };
    });
    onCleanUp(() => (HTMLAnchorElement.prototype.click = click));
    await choose('Export "First"');
    const { download, href } = await saved;
    expect(download).to.equal('First.md');
    expect(await (await fetch(href)).text()).to.match(/^# First\n.*> First\n\n## Assistant\n\nApples\.\n$/s);
  });

  it('stays open when the open thread is deleted, with the focus on the next thread', async () => {
    const { root, choose, lists } = await openList();
    await choose('Delete "Second"');
    expect(root.activeElement.ariaLabel).to.equal('Cancel');
    await choose('Delete for good');
    await lists('First');
    expect(wordsOf(root.activeElement)).to.match(/^First/);
  });
});
