/** A browser reads the file after the click has returned. */
const DOWNLOAD_GRACE = 60_000;

/** Has the browser save `file` under `name`. */
export function download(file: Blob, name: string): void {
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_GRACE);
}
