import type { Translate } from '../strings/strings.js';

const TYPES = /^image\/(png|jpeg|webp|gif)$/;
const MEGABYTES = 20;
const COUNT = 4;
/** Providers scale anything larger down themselves. */
const LONGEST_SIDE = 1568;
/** Characters. A sharp PNG suits a screenshot; past this it is a photograph, and JPEG suits it. */
const PNG_LIMIT = 400_000;

async function scaledDown(file: File): Promise<string> {
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const canvas = document.createElement('canvas');
  canvas.width = Math.max(1, Math.round(bitmap.width * scale));
  canvas.height = Math.max(1, Math.round(bitmap.height * scale));
  const context = canvas.getContext('2d')!;
  // JPEG would turn transparency black.
  context.fillStyle = '#fff';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
  const png = file.type !== 'image/jpeg' && canvas.toDataURL('image/png');
  return png && png.length <= PNG_LIMIT ? png : canvas.toDataURL('image/jpeg', 0.85);
}

/** Turns files into data URLs for a message that has `attached` already. Each file that is refused gives a reason. */
export async function readImages(
  files: File[],
  attached: number,
  t: Translate,
): Promise<{ images: string[]; refusals: string[] }> {
  const images: string[] = [];
  const refusals = new Set<string>();
  for (const file of files) {
    const { name } = file;
    if (!TYPES.test(file.type)) refusals.add(t('imageType', { name }));
    else if (file.size > MEGABYTES * 1e6) refusals.add(t('imageSize', { name, limit: MEGABYTES }));
    else if (attached + images.length >= COUNT) refusals.add(t('imageCount', { limit: COUNT }));
    else {
      await scaledDown(file).then(
        (image) => images.push(image),
        () => refusals.add(t('imageBroken', { name })),
      );
    }
  }
  return { images, refusals: [...refusals] };
}
