// The texts that load with the code that reads and shows images.
const en = {
  imageType: '{name} is not a PNG, JPEG, WebP or GIF image.',
  imageSize: '{name} is larger than {limit} MB.',
  imageCount: 'A message takes at most {limit} images.',
  imageBroken: '{name} could not be read as an image.',
  imageTooLong: '{name} is {width} × {height} pixels, too long to stay readable in one message. Crop it into parts.',
  imageNoRoom: '{name} is so long that it takes {count} of the {limit} images of a message. Send it by itself.',
  imagePieces: '{name} was cut into {count} overlapping pieces, so that it stays readable.',
  imageOf: 'Image {number} of {count}',
  previousImage: 'Previous image',
  nextImage: 'Next image',
  actualSize: 'Actual size',
};

const zh: typeof en = {
  imageType: '{name} 不是 PNG、JPEG、WebP 或 GIF 图片。',
  imageSize: '{name} 超过了 {limit} MB。',
  imageCount: '一条消息最多 {limit} 张图片。',
  imageBroken: '无法读取图片 {name}。',
  imageTooLong: '{name} 有 {width} × {height} 像素，放在一条消息里会看不清。请裁成几段再发。',
  imageNoRoom: '{name} 很长，需要占用 {count} 张图片，而一条消息最多 {limit} 张。请单独发送。',
  imagePieces: '为了看得清，{name} 已切成 {count} 张相互重叠的图片。',
  imageOf: '图片 {number} / {count}',
  previousImage: '上一张',
  nextImage: '下一张',
  actualSize: '原始大小',
};

export const IMAGE_STRINGS = { en, zh };
