/**
 * Turns a chart in the page into a file that looks the same in a slide: the title and
 * background become SVG, and every style is written out, since the file has no style sheet.
 */

const PADDING = 16;
const TITLE_HEIGHT = 28;
const NOTE = { size: 11, lineHeight: 15, letterWidth: 6 };
const FONT = 'Inter, Helvetica, Arial, sans-serif';
const STROKE_STYLES = ['stroke', 'stroke-width', 'stroke-opacity', 'stroke-dasharray'];
const SHAPE_STYLES = ['fill', 'fill-opacity', 'opacity', ...STROKE_STYLES];
const TEXT_STYLES = [...SHAPE_STYLES, 'paint-order', 'font-size', 'font-weight', 'text-anchor'];

type Attributes = Record<string, string | number>;

function create(name: string, attributes: Attributes, ...children: (Node | string)[]): Element {
  const element = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}

function copyWithStyles(source: Node, attributes: Attributes = {}): Node {
  if (!(source instanceof Element)) return source.cloneNode();
  for (const { name, value } of source.attributes) {
    if (!/^(class|style|tabindex|role)$/.test(name) && !value.includes('var('))
      attributes[name] = value;
  }
  const style = getComputedStyle(source);
  const isText = source instanceof SVGTextContentElement;
  if (isText || source instanceof SVGGeometryElement) {
    for (const name of isText ? TEXT_STYLES : SHAPE_STYLES)
      attributes[name] = style.getPropertyValue(name);
  }
  const children = Array.from(source.childNodes, (child) => copyWithStyles(child));
  return create(source.localName, attributes, ...children);
}

/** Breaks text into lines, since SVG does not wrap it. */
function wrap(text: string, width: number): string[] {
  const columns = Math.floor(width / NOTE.letterWidth);
  return text.match(new RegExp(`\\S.{0,${columns - 1}}(?=\\s|$)|\\S{${columns}}`, 'g')) ?? [];
}

/** The chart as an SVG file, with the title above it and the notes under it. */
export function standaloneSvg(figure: HTMLElement, title: string, notes: string[]): string {
  const plot = figure.getBoundingClientRect();
  const { color, backgroundColor } = getComputedStyle(figure);
  const lines = notes.flatMap((note) => wrap(note, plot.width));
  const lineY = (line: number): number =>
    Math.ceil(plot.height) + PADDING + TITLE_HEIGHT + line * NOTE.lineHeight;
  const [width, height] = [Math.ceil(plot.width) + 2 * PADDING, lineY(lines.length) + PADDING];
  const text = (content: string, y: number, size: number, weight = 400): Element =>
    create(
      'text',
      { x: PADDING, y, fill: color, 'font-size': size, 'font-weight': weight },
      content,
    );
  // Overflow stays visible, since a viewer without the app's font may use a wider one that reaches into the padding.
  const place = { x: PADDING, y: PADDING + TITLE_HEIGHT, overflow: 'visible' };
  const file = create(
    'svg',
    { width, height, viewBox: `0 0 ${width} ${height}`, 'font-family': FONT },
    create('rect', { width, height, fill: backgroundColor }),
    text(title, PADDING + 14, 15, 600),
    copyWithStyles(figure.querySelector('.recharts-wrapper > svg')!, place),
    ...lines.map((line, index) => text(line, lineY(index + 1), NOTE.size)),
  );
  return `${new XMLSerializer().serializeToString(file)}\n`;
}
