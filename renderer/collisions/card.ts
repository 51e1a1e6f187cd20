/** Draws a caption on the card that a made PDF shows. It becomes pixels, so nothing in it can be markup. */

export const CARD = { width: 960, height: 540 } as const;
export const MAX_CAPTION = 60;

/** The longest picture, in base64 characters. It must fit in a JPEG comment, of under 64 KiB, with room to spare. */
const MAX_BASE64 = 86_000;
const QUALITIES = [0.9, 0.7, 0.5, 0.3, 0.1];
const COLOURS = ['#0b62b8', '#a34700'];
const MARGIN = 60;

/** One line, or two that are broken at the space nearest the middle. */
function linesOf(caption: string): string[] {
  const letters = Array.from(new Intl.Segmenter().segment(caption), ({ segment }) => segment);
  if (letters.length <= 16) return [caption];
  const middle = letters.length / 2;
  const spaces = letters.flatMap((letter, at) => (letter === ' ' ? [at] : []));
  const [cut = middle] = spaces.sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle));
  return [letters.slice(0, cut), letters.slice(cut)].map((line) => line.join('').trim());
}

/** Draws a caption's card, and returns it as a JPEG in base64. */
export async function drawCard(caption: string, side: number): Promise<string> {
  const { width, height } = CARD;
  const canvas = Object.assign(document.createElement('canvas'), CARD);
  const pen = canvas.getContext('2d')!;
  const fontOf = (size: number): string => `600 ${size}px 'Inter Variable', system-ui, sans-serif`;
  // A font loads in subsets, as letters need them. Without this wait, the caption could be drawn in a fallback font.
  await document.fonts.load(fontOf(100), `A${caption}`);
  const write = (text: string, y: number, size: number, colour: string): void => {
    pen.font = fontOf(size);
    pen.fillStyle = colour;
    pen.fillText(text, width / 2, y);
  };
  pen.textAlign = 'center';
  pen.textBaseline = 'middle';
  pen.fillStyle = COLOURS[side]!;
  pen.fillRect(0, 0, width, height);
  pen.fillStyle = '#fff';
  pen.fillRect(16, 96, width - 32, height - 112);
  write('SHA-1 COLLISION DEMONSTRATION', 50, 40, '#fff');
  write('Not a real document. Another file has the same SHA-1.', height - 52, 26, '#566070');

  const lines = linesOf(caption.trim());
  pen.font = fontOf(100);
  const widest = Math.max(...lines.map((line) => pen.measureText(line).width));
  const size = 100 * Math.min(1, (width - 2 * MARGIN) / widest);
  lines.forEach((line, row) =>
    write(line, 285 + 1.2 * size * (row - (lines.length - 1) / 2), size, '#161b22'),
  );

  let jpeg = '';
  for (const quality of QUALITIES) {
    jpeg = canvas.toDataURL('image/jpeg', quality).split(',')[1]!;
    if (jpeg.length <= MAX_BASE64) break;
  }
  return jpeg;
}
