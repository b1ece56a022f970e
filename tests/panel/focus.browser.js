import { expect } from 'chai';
import { box, counter, manualStream, mountPanel, setTo, until } from '../support/panel.js';

describe('when the focused control goes, the focus moves', () => {
  for (const part of ['stop', 'queue']) {
    it(`from the ${part} to the composer, as the run ends`, async () => {
      const stream = manualStream();
      const { panel, root, find, textarea } = await mountPanel({ turns: [{ text: stream.text }, 'Two.'] });
      const sent = [panel.send('One'), panel.send('Two')];
      stream.push('One');
      await find('[part~=reply]');
      (await find(`[part~=${part}]`)).focus();
      stream.end();
      await Promise.all(sent);
      await panel.updateComplete;
      expect(root.activeElement === textarea).to.equal(true);
    });
  }

  it('from the launcher to the composer, and never to Approve, when an approval opens the window', async () => {
    counter({ confirm: true });
    const { panel, root, find, textarea } = await mountPanel({ layout: 'floating', turns: [{ calls: [setTo(1)] }] });
    (await find('[part=launcher]')).focus();
    void panel.send('Go');
    await find('[part=approval]');
    expect(root.activeElement === textarea).to.equal(true);
    panel.open = false;
    await panel.updateComplete;
    expect(root.activeElement.part.value).to.equal('launcher');
  });

  it('from Approve to its card, when the question is answered elsewhere', async () => {
    counter({ confirm: true });
    const { panel, root, find } = await mountPanel({ turns: [{ calls: [setTo(1)] }] });
    void panel.send('Go');
    (await find('[part=approval] button')).focus();
    panel.stop();
    await until(() => root.activeElement?.dataset.status === 'refused');
  });

  it("from a list that closes, and from the host's own card, to the composer", async () => {
    counter();
    const cards = { 'counter.set': (_, container) => container.replaceChildren(document.createElement('input')) };
    const { panel, root, find, click, textarea } = await mountPanel({ cards, turns: [{ calls: [setTo(1)] }, 'Set.'] });
    await panel.send('Go');
    (await until(() => panel.querySelector('input'))).focus();
    await panel.session.newThread([], { keep: true });
    await until(() => root.activeElement === textarea);
    await click('Threads');
    (await find('.thread')).focus();
    await click('Threads');
    await until(() => root.activeElement === textarea);
  });

  it('nowhere, once the user has left the panel', async () => {
    const stream = manualStream();
    const { panel, find } = await mountPanel({ turns: [{ text: stream.text }] });
    const field = box('').appendChild(document.createElement('input'));
    const sent = panel.send('Go');
    (await find('[part~=stop]')).focus();
    field.focus();
    stream.end();
    await sent;
    await panel.updateComplete;
    expect(document.activeElement === field).to.equal(true);
  });
});
