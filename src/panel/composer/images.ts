import { IMAGE_STRINGS } from '../strings/strings.images.js';
import { addStrings } from '../strings/language.js';
import type { Translate } from '../strings/strings.js';
import { fewestPieces, piecesOf, type Piece } from './image-pieces.js';

addStrings(IMAGE_STRINGS);

const TYPES = /^image\/(png|jpeg|webp|gif)$/;
const MEGABYTES = 20;
const COUNT = 4;
/** Characters. A sharp PNG suits a screenshot; past this it is a photograph, and JPEG suits it. */
const PNG_LIMIT = 400_000;
/** Characters. JPEG has no transparency, and local model servers read no WebP, so a transparent image shrinks to fit. */
const TRANSPARENT_LIMIT = 1_000_000;

/** What the composer says of a file: the arguments of `t`, so that it follows the page's language. */
export type Remark = Parameters<Translate>;

function encode(bitmap: ImageBitmap, piece: Piece, isJpeg: boolean): string {
  const { x, y, width, height, scale } = piece;
  const canvas = document.createElement('canvas');
  canvas.width = Math.max(1, Math.round(width * scale));
  canvas.height = Math.max(1, Math.round(height * scale));
  const context = canvas.getContext('2d')!;
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, x, y, width, height, 0, 0, canvas.width, canvas.height);
  if (!isJpeg) {
    const png = canvas.toDataURL('image/png');
    if (png.length <= PNG_LIMIT) return png;
    if (hasTransparency(context)) {
      const smaller = { ...piece, scale: scale * 0.95 * Math.sqrt(TRANSPARENT_LIMIT / png.length) };
      return png.length <= TRANSPARENT_LIMIT ? png : encode(bitmap, smaller, false);
    }
  }
  return canvas.toDataURL('image/jpeg', 0.85);
}

function hasTransparency(context: CanvasRenderingContext2D): boolean {
  const { data } = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  for (let alpha = 3; alpha < data.length; alpha += 4) if (data[alpha]! < 255) return true;
  return false;
}

async function readImage(file: File, room: number): Promise<{ images?: string[]; remark?: Remark }> {
  const { name } = file;
  if (!TYPES.test(file.type)) return { remark: ['imageType', { name }] };
  if (file.size > MEGABYTES * 1e6) return { remark: ['imageSize', { name, limit: MEGABYTES }] };
  if (room < 1) return { remark: ['imageCount', { limit: COUNT }] };
  let bitmap: ImageBitmap | undefined;
  try {
    bitmap = await createImageBitmap(file);
    const count = fewestPieces(bitmap);
    if (count > COUNT) return { remark: ['imageTooLong', { name, width: bitmap.width, height: bitmap.height }] };
    if (count > room) return { remark: ['imageNoRoom', { name, count, limit: COUNT }] };
    const images = piecesOf(bitmap, room).map((piece) => encode(bitmap!, piece, file.type === 'image/jpeg'));
    return { images, remark: count > 1 ? ['imagePieces', { name, count: images.length }] : undefined };
  } catch {
    return { remark: ['imageBroken', { name }] };
  } finally {
    bitmap?.close();
  }
}

/** Turns files into data URLs for a message that has `attached` already. Each file that is refused or cut gets a remark. */
export async function readImages(files: File[], attached: number): Promise<{ images: string[]; remarks: Remark[] }> {
  const images: string[] = [];
  const remarks = new Map<string, Remark>();
  for (const file of files) {
    const read = await readImage(file, COUNT - attached - images.length);
    images.push(...(read.images ?? []));
    if (read.remark) remarks.set(JSON.stringify(read.remark), read.remark);
  }
  return { images, remarks: [...remarks.values()] };
}
