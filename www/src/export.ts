// Turns the pictures on the page into files.
import { sheet } from "./sheet.ts";

/** Browsers refuse a canvas much larger than this along either side. */
const LONGEST_PNG_SIDE = 8192;

export async function pictureAsSvg(panel: Element): Promise<Blob> {
  // A title may hold characters that XML has no place for.
  const text = new XMLSerializer().serializeToString(sheet(panel)).replace(/[\p{Cc}\ufffe\uffff]/gu, " ");
  return new Blob([text], { type: "image/svg+xml" });
}

export async function pictureAsPng(panel: Element): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(await pictureAsSvg(panel));
  await image.decode();
  const scale = Math.min(2, LONGEST_PNG_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob({ type: "image/png" });
}

export function download(name: string, contents: Blob | string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(contents instanceof Blob ? contents : new Blob([contents]));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
