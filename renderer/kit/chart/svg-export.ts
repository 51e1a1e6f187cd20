/**
 * Turns a chart on the screen into a file that looks the same in a slide: the title and
 * background become SVG, and every style is written out, since the file has no style sheet.
 */

const NAMESPACE = 'http://www.w3.org/2000/svg';
const PADDING = 16;
const TITLE_HEIGHT = 28;
const NOTE = { size: 11, lineHeight: 15, letterWidth: 6 };
const FONT = 'Inter, Helvetica, Arial, sans-serif';
const SHAPE_STYLES = [
  'fill',
  'fill-opacity',
  'stroke',
  'stroke-width',
  'stroke-opacity',
  'stroke-dasharray',
  'opacity',
];
const TEXT_STYLES = [...SHAPE_STYLES, 'paint-order', 'font-size', 'font-weight', 'text-anchor'];

function create(name: string, attributes: Record<string, string | number>): SVGElement {
  const element = document.createElementNS(NAMESPACE, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

function copyWithStyles(source: Element): Element {
  const copy = document.createElementNS(NAMESPACE, source.localName);
  for (const { name, value } of source.attributes) {
    if (!/^(class|style|tabindex|role)$/.test(name) && !value.includes('var(')) {
      copy.setAttribute(name, value);
    }
  }
  const style = getComputedStyle(source);
  const isText = source instanceof SVGTextContentElement;
  if (isText || source instanceof SVGGeometryElement) {
    for (const name of isText ? TEXT_STYLES : SHAPE_STYLES) {
      copy.setAttribute(name, style.getPropertyValue(name));
    }
  }
  for (const child of source.childNodes) {
    copy.append(child instanceof Element ? copyWithStyles(child) : child.cloneNode());
  }
  return copy;
}

/** Breaks text into lines, since SVG does not wrap it. */
function wrap(text: string, width: number): string[] {
  const columns = Math.floor(width / NOTE.letterWidth);
  return text.match(new RegExp(`\\S.{0,${columns - 1}}(?=\\s|$)|\\S{${columns}}`, 'g')) ?? [];
}

/** The chart as an SVG file, with the title above it and the notes under it. */
export function standaloneSvg(figure: HTMLElement, title: string, notes: string[]): string {
  const origin = figure.getBoundingClientRect();
  const { color, backgroundColor } = getComputedStyle(figure);
  const width = Math.ceil(origin.width) + 2 * PADDING;
  const lines = notes.flatMap((note) => wrap(note, origin.width));
  const notesTop = Math.ceil(origin.height) + PADDING + TITLE_HEIGHT;
  const height = notesTop + lines.length * NOTE.lineHeight + PADDING;

  const file = create('svg', { width, height, viewBox: `0 0 ${width} ${height}` });
  file.setAttribute('font-family', FONT);
  const heading = create('text', { x: PADDING, y: PADDING + 14, fill: color, 'font-size': 15 });
  heading.setAttribute('font-weight', '600');
  heading.textContent = title;
  file.append(create('rect', { width, height, fill: backgroundColor }), heading);

  const copy = copyWithStyles(figure.querySelector('.recharts-wrapper > svg')!);
  // Overflow stays visible, since a viewer without the app's font may use a wider one that reaches into the padding.
  const place = { x: PADDING, y: PADDING + TITLE_HEIGHT, overflow: 'visible' };
  for (const [key, value] of Object.entries(place)) copy.setAttribute(key, `${value}`);
  file.append(copy);
  for (const [index, line] of lines.entries()) {
    const y = notesTop + (index + 1) * NOTE.lineHeight;
    const text = create('text', { x: PADDING, y, fill: color, 'font-size': NOTE.size });
    text.textContent = line;
    file.append(text);
  }
  return `${new XMLSerializer().serializeToString(file)}\n`;
}
