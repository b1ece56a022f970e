// Image files, and the events that hand them to a panel.

/** By default its left half is black and its right half transparent. */
export async function imageFile(
  width,
  height,
  type = 'image/png',
  draw = (pen) => pen.fillRect(0, 0, width / 2, height),
) {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  draw(canvas.getContext('2d'));
  return new File([await new Promise((resolve) => canvas.toBlob(resolve, type))], 'picture', { type });
}

/** Firefox empties the clipboard of a made-up ClipboardEvent, so the field is set by hand. */
export function hand(target, type, files, types = ['Files']) {
  const event = new Event(type, { bubbles: true, composed: true, cancelable: true });
  target.dispatchEvent(
    Object.assign(event, {
      [type === 'paste' ? 'clipboardData' : 'dataTransfer']: { files, types, getData: () => '' },
    }),
  );
  return event;
}
