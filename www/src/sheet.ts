// Lays the pictures on the page out as one SVG that needs no other file.

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 16;
const LINE_HEIGHT = 19;
/** A file may be shown in another font, so a line of words is given room to spare. */
const WIDEST_LETTER = 7.2;
const LINE_OF_WORDS = /\S.{0,76}(?=\s|$)|\S{1,77}/gu;

/** The pictures inside `panel`, with the page's title above them and their sides next to each other. */
export function sheet(panel: Element): SVGSVGElement {
  if (!panel.querySelector("svg")) {
    throw new Error("there is no picture on view");
  }
  const sheet = new Sheet();
  const [titleEnd, top] = sheet.words(document.title, 700, [MARGIN, MARGIN]);
  const sides = panel.querySelectorAll(".compared > section, .flow > .graph");
  let [right, bottom] = [-MARGIN, top];
  for (const column of sides.length > 0 ? sides : [panel]) {
    const corner = sheet.column(column, [right + 2 * MARGIN, top + MARGIN / 2]);
    [right, bottom] = [corner[0], Math.max(bottom, corner[1])];
  }
  const [width, height] = [Math.ceil(Math.max(right, titleEnd)) + MARGIN, Math.ceil(bottom) + MARGIN];
  return withAttributes(sheet.svg, { width, height });
}

/** What the page's style sheets may say about a shape. A file must carry it along. */
const PAINT: string[] = [
  "color display visibility opacity fill fill-opacity stop-color paint-order vector-effect rx",
  "stroke stroke-width stroke-opacity stroke-dasharray stroke-linecap stroke-linejoin",
  "font-family font-size font-weight font-style font-variant-ligatures text-anchor text-decoration-line",
  "dominant-baseline white-space",
].flatMap((line) => line.split(" "));

type Corner = [x: number, y: number];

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

/** A file in the making. Each method takes the corner at which to start, and gives the opposite one. */
class Sheet {
  readonly svg: SVGSVGElement = document.createElementNS(SVG, "svg");

  constructor() {
    const style = `fill:${getComputedStyle(document.body).backgroundColor}`;
    this.svg.append(
      withAttributes(document.createElementNS(SVG, "rect"), { style, width: "100%", height: "100%" }),
    );
  }

  /** The whole of a drawing, however it is panned or scrolled. */
  drawing(picture: SVGSVGElement, [x, y]: Corner): Corner {
    const box = picture.getBBox();
    const [width, height] = [box.width + 4, box.height + 4];
    const viewBox = `${box.x - 2} ${box.y - 2} ${width} ${height}`;
    this.svg.append(withAttributes(paintedCopy(picture), { x, y, width, height, viewBox }));
    return [x + width, y + height];
  }

  words(text: string, weight: number, [x, y]: Corner): Corner {
    const { color, fontFamily } = getComputedStyle(document.body);
    const style = `fill:${color};font:${weight} 13px ${fontFamily}`;
    let [right, bottom] = [x, y];
    for (const line of text.match(LINE_OF_WORDS) ?? []) {
      bottom += LINE_HEIGHT;
      const shape = withAttributes(document.createElementNS(SVG, "text"), { x, y: bottom - 5, style });
      this.svg.appendChild(shape).textContent = line;
      right = Math.max(right, x + line.length * WIDEST_LETTER);
    }
    return [right, bottom];
  }

  /** One side of a comparison, or all there is: its heading, then each verdict with its drawings in a row. */
  column(column: Element, [x, y]: Corner): Corner {
    let [right, bottom] = [x, y];
    const grow = (corner: Corner): number => {
      [right, bottom] = [Math.max(right, corner[0]), Math.max(bottom, corner[1])];
      return corner[0];
    };
    for (const line of column.querySelector(":scope > .strip, :scope > .row > b")?.childNodes ?? []) {
      grow(this.words(line.textContent ?? "", 600, [x, bottom]));
    }
    if (column.querySelector(".wrong-rewrite")) {
      grow(this.words("✕ The check found this rewrite wrong.", 600, [x, bottom]));
    }
    for (const card of column.matches(".graph") ? [column] : column.querySelectorAll(".card")) {
      bottom += MARGIN / 2;
      for (const decision of card.querySelectorAll(".decision")) {
        const [verdict, ...sentence] = [...decision.childNodes].map((node) => node.textContent);
        grow(this.words(`${verdict}:${sentence.join("")}`, 400, [x, bottom]));
      }
      const top = bottom + MARGIN / 2;
      let left = x;
      for (const picture of card.querySelectorAll<SVGSVGElement>("svg:not(.compared .side > svg)")) {
        left = grow(this.drawing(picture, [left, top])) + MARGIN;
      }
    }
    return [right, bottom];
  }
}

function withAttributes<T extends Element>(element: T, attributes: Record<string, string | number>): T {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  return element;
}
