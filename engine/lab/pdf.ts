/**
 * Two PDFs with one SHA-1, from SHAttered's first 320 bytes and an ending that both share.
 *
 * Those bytes open a PDF, a JPEG in it, and a comment in that. The comment's length lies in the
 * colliding blocks, so the two decoders come out of it 12 bytes apart. The earlier one meets another
 * comment, which hides the first picture from it. The later one meets that picture.
 */
import { copyOf, decode, encode } from '../../native/bytes.ts';
import { UserError } from '../errors.ts';
import type { ExampleFile } from './content.ts';
import { withExample } from './host.ts';

const PREFIX_BYTES = 320;
/** Offsets in the prefix: of the PDF's first object, of the JPEG, and of the comment's length. */
const IMAGE_OBJECT = 17;
const JPEG_START = 149;
const COMMENT_LENGTH = 191;

const COMMENT_MARKER = '\xff\xfe';
const MAX_COMMENT = 0xffff;

interface Pictures {
  /** For the first file and the second: colour JPEGs of this size, in base64. */
  readonly jpegs: readonly [string, string];
  readonly width: number;
  readonly height: number;
}

/** In this file bytes are strings of one character a byte, as `atob` gives them. */
function textOf(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += 8192) {
    text += encode(copyOf(bytes.subarray(at, at + 8192)), 'latin1');
  }
  return text;
}

/** The JPEG in base64, if the file is a PDF around one. */
export function jpegInPdf(file: Uint8Array): string | undefined {
  if (textOf(file.subarray(0, 5)) !== '%PDF-') return undefined;
  const text = textOf(file);
  const start = text.indexOf('\xff\xd8\xff');
  const end = text.indexOf('endstream', start);
  return start < 0 || end < 0 ? undefined : btoa(text.slice(start, end));
}

function prefixOf(name: ExampleFile): Promise<string> {
  return withExample(name, async (content) => {
    const prefix = new Uint8Array(PREFIX_BYTES);
    await content.fill(prefix, 0);
    return textOf(prefix);
  });
}

function commentEnd(prefix: string): number {
  const [high = 0, low = 0] = decode(prefix.slice(COMMENT_LENGTH), 'latin1');
  return COMMENT_LENGTH + 256 * high + low;
}

/** The rest of the JPEG. The prefix has its start marker, so the pictures lose theirs. */
function bothPictures(early: number, late: number, { jpegs }: Pictures): string {
  const [first = '', second = ''] = jpegs.map((jpeg) => atob(jpeg).slice(2));
  const length = late - early - COMMENT_MARKER.length + second.length;
  if (length > MAX_COMMENT) {
    throw new UserError('the second picture does not fit in a JPEG comment; use a shorter caption');
  }
  const hide = COMMENT_MARKER + String.fromCharCode(length >> 8, length & 0xff);
  return '\0'.repeat(early - PREFIX_BYTES) + hide.padEnd(late - early, '\0') + second + first;
}

/** All that follows the JPEG, which ends at `end`. The prefix refers to objects 2 to 8. */
function restOfPdf(end: number, { width, height }: Pictures): string {
  const draw = `q ${width} 0 0 ${height} 0 0 cm /Card Do Q`;
  const objects = [
    width,
    height,
    '/XObject',
    '/Image',
    '/DCTDecode',
    '/DeviceRGB',
    end - JPEG_START,
    '<</Type/Catalog/Pages 10 0 R>>',
    '<</Type/Pages/Count 1/Kids[11 0 R]>>',
    `<</Type/Page/Parent 10 0 R/MediaBox[0 0 ${width} ${height}]/Contents 12 0 R/Resources<</XObject<</Card 1 0 R>>>>>>`,
    `<</Length ${draw.length}>>\nstream\n${draw}\nendstream`,
  ];
  let text = '\nendstream\nendobj\n';
  const offsets = [IMAGE_OBJECT];
  for (const object of objects) {
    const number = offsets.push(end + text.length);
    text += `${number} 0 obj\n${object}\nendobj\n`;
  }
  const size = offsets.length + 1;
  const entries = offsets.map((offset) => `${String(offset).padStart(10, '0')} 00000 n \n`);
  const table = `xref\n0 ${size}\n0000000000 65535 f \n${entries.join('')}`;
  return `${text}${table}trailer\n<</Root 9 0 R/Size ${size}>>\nstartxref\n${end + text.length}\n%%EOF\n`;
}

/** The two files, in base64. */
export async function collidingPdfs(pictures: Pictures): Promise<string[]> {
  const [first, second] = [await prefixOf('shattered-1.pdf'), await prefixOf('shattered-2.pdf')];
  const jpeg = bothPictures(commentEnd(first), commentEnd(second), pictures);
  const ending = jpeg + restOfPdf(PREFIX_BYTES + jpeg.length, pictures);
  return [btoa(first + ending), btoa(second + ending)];
}
