/** The two PDFs for two captions. Each holds both pictures, so a change to either caption changes both. */
import { attempt, call } from '../api/index.ts';
import { latin1Bytes, saveText } from '../kit/save.ts';
import { CARD, drawCard } from './card.ts';
import { useLab } from './store.ts';

type Captions = readonly [string, string];

export async function pdfsFor(captions: Captions): Promise<{ name: string; base64: string }[]> {
  const jpegs = await Promise.all([drawCard(captions[0], 0), drawCard(captions[1], 1)]);
  const pdfs = await call('lab.pair', { jpegs, ...CARD });
  return pdfs.map((base64, side) => ({ name: `collision-${'ab'.charAt(side)}.pdf`, base64 }));
}

/**
 * Saves both PDFs. They are made afresh from the captions, since the scene may lag behind the typing. A file
 * that is on show is saved with its flipped bytes, so that it has the digest that is shown. A browser may ask
 * whether to allow two downloads.
 */
export function savePair(captions: Captions): Promise<void> {
  const shown = useLab.getState().scene?.opened.files.map(({ source }) => source) ?? [];
  return attempt(async () => {
    for (const { name, base64 } of await pdfsFor(captions)) {
      const bytes = latin1Bytes(atob(base64));
      const same = shown.find(({ origin }) => 'base64' in origin && origin.base64 === base64);
      for (const offset of same?.flips ?? []) bytes[offset]! ^= 0xff;
      saveText(name, bytes);
    }
  });
}
