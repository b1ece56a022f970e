import 'axe-core/axe.min.js';
import { expect } from 'chai';
import { box, counter, mountPanel, nextFrame, onCleanUp, setTo, until } from '../support/panel.js';

const page = document.documentElement;
const reserved = () => getComputedStyle(page).getPropertyValue('--agent-panel-docked-width');

async function mountDocked(properties) {
  onCleanUp(() => localStorage.clear());
  const view = await mountPanel({ layout: 'docked', open: true, ...properties });
  const edges = () => view.root.querySelector('[part=window]').getBoundingClientRect();
  async function resize(key) {
    const event = new KeyboardEvent('keydown', { key, bubbles: true, composed: true, cancelable: true });
    view.root.querySelector('[role=separator]').dispatchEvent(event);
    await view.panel.updateComplete;
    return edges().width;
  }
  return { ...view, edges, resize };
}

describe('the docked layout', () => {
  it('takes its room from the page, and gives it back when closed, hidden or removed', async () => {
    const { panel, edges, click } = await mountDocked();
    expect([edges().width, edges().height, reserved()]).to.deep.equal([400, page.clientHeight, '400px']);
    expect(page.getBoundingClientRect().right).to.equal(edges().left);
    expect((await window.axe.run(panel)).violations).to.deep.equal([]);
    await click('Close');
    await until(() => reserved() === '0px');
    await click('Open');
    await until(() => reserved() === '400px');
    await nextFrame();
    panel.parentElement.hidden = true;
    await until(() => reserved() === '0px');
    panel.remove();
    await until(() => reserved() === '');
    expect(page.offsetWidth).to.equal(page.clientWidth);
  });

  it('is resized by keyboard within limits, and remembers its width', async () => {
    const first = await mountDocked();
    expect(await first.resize('End')).to.equal(innerWidth - 360);
    expect([await first.resize('Home'), await first.resize('ArrowRight')]).to.deep.equal([320, 320]);
    expect(await first.resize('ArrowLeft')).to.equal(340);
    first.panel.remove();
    expect((await mountDocked()).edges().width).to.equal(340);
  });

  it('moves to the left when the page turns right to left', async () => {
    const { edges, resize } = await mountDocked({ parent: box('') });
    onCleanUp(() => page.removeAttribute('dir'));
    page.dir = 'rtl';
    await nextFrame();
    expect(page.getBoundingClientRect().left).to.equal(edges().right);
    expect(await resize('ArrowRight')).to.equal(420);
  });
});

describe('a closed launcher', () => {
  it('shows that an approval waits, then that a reply has come, until it is opened', async () => {
    counter({ confirm: true });
    const { panel, click, find, root } = await mountDocked({ turns: [{ calls: [setTo(1)] }, 'Done.'] });
    const launcher = root.querySelector('[part=launcher]');
    const sent = panel.send('Go');
    await find('[part=approval]');
    await click('Close');
    await find('[part~=sign-question]');
    expect(launcher.getAttribute('aria-label')).to.equal('Open Assistant (Waiting for your answer)');
    await click('Approve');
    await sent;
    await find('[part~=sign-reply]');
    await click('Open Assistant (New reply)');
    await click('Close');
    await panel.updateComplete;
    expect(root.querySelector('[part~=sign]')).to.equal(null);
  });
});
