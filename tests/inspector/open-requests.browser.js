import { addLine } from '../support/cart.js';
import { mountLive } from './support.js';

describe('the inspector, with debug', () => {
  it('points out an action that resolves while its XMLHttpRequest is open', async () => {
    const request = new XMLHttpRequest();
    // The request is never sent, so it stays open however slow the test is.
    const change = ({ port }) => void (port.actions.add.run = () => request.open('POST', '/api/cart?key=1'));
    const { panel, shows, click } = await mountLive({ change, turns: [{ calls: [addLine('tea')] }, 'Added.'] });
    panel.debug = true;
    await panel.send('Add tea');
    await shows('done · request still open', '.is-call');
    await click('.is-call');
    await shows('The action resolved before this was answered: POST /api/cart. Its receipt may be untrue.');
  });
});
