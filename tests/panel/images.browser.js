import { expect } from 'chai';
import { hand, imageFile } from '../support/images.js';
import { mountPanel, until, wordsOf } from '../support/panel.js';

async function pixelsOf(url) {
  const bitmap = await createImageBitmap(await (await fetch(url)).blob());
  const pen = Object.assign(document.createElement('canvas'), {
    width: bitmap.width,
    height: bitmap.height,
  }).getContext('2d');
  pen.drawImage(bitmap, 0, 0);
  return { width: bitmap.width, height: bitmap.height, at: (x, y) => [...pen.getImageData(x, y, 1, 1).data] };
}

async function attach(files, properties) {
  const mounted = await mountPanel(properties);
  hand(mounted.textarea, 'paste', await Promise.all(files));
  const draft = () => mounted.panel.session.state.draft.images;
  await until(() => draft().length || mounted.all('.problems p').length);
  return { ...mounted, images: draft() };
}

describe('an attached image', () => {
  it('reaches the model in readable pieces, top to bottom, when it is a long screenshot', async () => {
    const file = imageFile(1080, 9000, 'image/png', (pen) => {
      for (const [band, colour] of ['#f00', '#0f0', '#00f', '#000'].entries()) {
        pen.fillStyle = colour;
        pen.fillRect(0, band * 2250, 1080, 2250);
      }
    });
    const { press, shows, model } = await attach([file], { turns: ['Read.'] });
    await shows('picture was cut into 4 overlapping pieces');
    press('Enter');
    await shows('Read.');
    const parts = model.requests[0].messages[1].content.filter(({ type }) => type === 'image_url');
    const pieces = await Promise.all(parts.map(({ image_url }) => pixelsOf(image_url.url)));
    expect(pieces.map(({ width, height, at }) => `${width}x${height} ${at(9, 800)}`)).to.deep.equal([
      '724x1568 255,0,0,255',
      '724x1568 0,255,0,255',
      '724x1568 0,0,255,255',
      '724x1568 0,0,0,255',
    ]);
  });

  it('is refused with the cause where it cannot stay readable', async () => {
    const small = imageFile(8, 8);
    const { all, images, find } = await attach([imageFile(100, 14_000), small, small, imageFile(100, 9000)], {
      lang: 'zh',
    });
    await find('.problems p');
    expect(images).to.have.length(2);
    expect(all('.problems p').map(wordsOf)).to.deep.equal([
      'picture 有 100 × 14,000 像素，放在一条消息里会看不清。请裁成几段再发。',
      'picture 很长，需要占用 3 张图片，而一条消息最多 4 张。请单独发送。',
    ]);
  });

  it('keeps its transparency, however large it is', async () => {
    const noisy = imageFile(1200, 600, 'image/png', (pen) => {
      const noise = pen.createImageData(600, 600);
      for (let at = 0, seed = 1; at < noise.data.length; at++)
        noise.data[at] = (seed = (seed * 48_271) % 2_147_483_647) % 256;
      pen.putImageData(noise, 0, 0);
    });
    const { images } = await attach([imageFile(40, 20), noisy]);
    expect(images).to.have.length(2);
    for (const url of images) {
      const { width, at } = await pixelsOf(url);
      expect([at(width - 1, 1)[3], url.length <= 1_000_000]).to.deep.equal([0, true]);
    }
  });

  it('is shown whole, and opens in a viewer that the keyboard can use', async () => {
    const { root, all, find, press, shows, click } = await attach([imageFile(600, 200), imageFile(200, 600)], {
      turns: ['Two.'],
    });
    press('Enter');
    await shows('Two.');
    const shapes = (selector) =>
      all(selector)
        .map((canvas) => (canvas.clientWidth / canvas.clientHeight).toFixed(1))
        .join();
    await until(() => shapes('[part~=user-message] canvas') === '3.0,0.3');

    const [opener] = all('[part=thumbnail]');
    opener.click();
    const viewer = await find('dialog:modal');
    await until(() => shapes('dialog canvas') === '3.0');
    root.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight', bubbles: true }));
    await until(() => shapes('dialog canvas') === '0.3');
    expect(wordsOf(viewer)).to.contain('Image 2 of 2');
    await click('Actual size');
    expect(viewer.querySelector('canvas').clientHeight).to.equal(600);
    await click('Close');
    await until(() => !viewer.isConnected);
    expect(root.activeElement === opener).to.equal(true);
  });

  it('leaves the viewer when its thread leaves the screen', async () => {
    const { panel, find, press, shows } = await attach([imageFile(8, 8)], { turns: ['One.'] });
    press('Enter');
    await shows('One.');
    (await find('[part=thumbnail]')).click();
    const viewer = await find('dialog:modal');
    await panel.newThread();
    await until(() => !viewer.isConnected);
  });
});
