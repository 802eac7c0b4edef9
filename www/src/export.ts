// Turns the pictures on the page into files.

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 16;
/** Browsers refuse a canvas much larger than this along either side. */
const LONGEST_PNG_SIDE = 8192;

/** What the page's style sheets may say about a shape. A file must carry it along. */
const PAINT: string[] = [
  "color display visibility opacity fill fill-opacity stop-color paint-order vector-effect rx",
  "stroke stroke-width stroke-opacity stroke-dasharray stroke-linecap stroke-linejoin",
  "font-family font-size font-weight font-style font-variant-ligatures text-anchor text-decoration-line",
  "dominant-baseline white-space",
].flatMap((line) => line.split(" "));

function paintedCopy(picture: SVGSVGElement): SVGSVGElement {
  const copy = picture.cloneNode(true) as SVGSVGElement;
  const copies = [copy, ...copy.querySelectorAll("*")];
  [picture, ...picture.querySelectorAll("*")].forEach((shape, index) => {
    const style = getComputedStyle(shape);
    copies[index]?.setAttribute(
      "style",
      PAINT.map((name) => `${name}:${style.getPropertyValue(name)}`).join(";"),
    );
  });
  return copy;
}

/** Stacks the drawings inside `panel`, each whole however it is panned or scrolled. */
function sheet(panel: Element): SVGSVGElement {
  const sheet = document.createElementNS(SVG, "svg");
  const paper = sheet.appendChild(document.createElementNS(SVG, "rect"));
  paper.setAttribute("style", `fill:${getComputedStyle(document.body).backgroundColor}`);
  let [width, height] = [0, MARGIN];
  for (const picture of panel.querySelectorAll<SVGSVGElement>("svg:not(svg svg, [aria-hidden=true])")) {
    const box = picture.getBBox();
    const copy = sheet.appendChild(paintedCopy(picture));
    const place = { x: MARGIN, y: height, width: box.width + 4, height: box.height + 4 };
    for (const [name, value] of Object.entries(place)) {
      copy.setAttribute(name, String(value));
    }
    copy.setAttribute("viewBox", `${box.x - 2} ${box.y - 2} ${place.width} ${place.height}`);
    width = Math.max(width, place.width + 2 * MARGIN);
    height += place.height + MARGIN;
  }
  if (width === 0) {
    throw new Error("there is no picture on view");
  }
  for (const [name, value] of Object.entries({ width, height })) {
    sheet.setAttribute(name, String(Math.ceil(value)));
    paper.setAttribute(name, "100%");
  }
  return sheet;
}

export async function pictureAsSvg(panel: Element): Promise<Blob> {
  return new Blob([new XMLSerializer().serializeToString(sheet(panel))], { type: "image/svg+xml" });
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
