/** What the steps say of whole files. */
import { counted, formatCount } from '../../kit/format.ts';
import {
  agree,
  attackedBlocks,
  blockTotal,
  chosenFile,
  collides,
  differingBits,
  digestName,
  fileOffset,
  flipCount,
  identical,
  nameBlocks,
  type Scene,
  traces,
} from '../scene.ts';
import { BACKGROUND, type Narrator } from './background.ts';

export const digests: Narrator = (scene) => {
  const name = digestName(scene);
  if (scene.opened.files.length === 1) return ['One file and its digests', BACKGROUND.promise];
  if (identical(scene))
    return ['The same bytes twice', 'Equal files have equal digests, and that is no collision.'];
  const kept = 'These two keep that promise.';
  if (!collides(scene)) return [`Two different files, two ${name}s`, BACKGROUND.promise, kept];
  return [
    `Two different files, one ${name}`,
    BACKGROUND.promise,
    'These two break it, so a signature on either is valid for both.',
    'SHA-256 tells them apart.',
  ];
};

export const blocks: Narrator = (scene) => {
  const { blocks: differing, more } = scene.opened.differing[scene.framing];
  const counts = traces(scene).map((trace) => trace.blocks);
  const shared = Math.min(...counts);
  const total = blockTotal(scene);
  const header = scene.framing === 'blob' && 'Here git’s header comes first.';
  if (counts.length === 1)
    return [`A file of ${counted(total, 'block')}`, BACKGROUND.blocks, header];
  if (identical(scene))
    return [`The same ${counted(total, 'block')} twice`, BACKGROUND.blocks, header];
  const longer = scene.opened.files[counts.indexOf(total)]?.letter;
  const count = `${more ? 'over ' : ''}${differing.length} ${differing.length === 1 ? 'differs' : 'differ'}`;
  return [
    more || differing.length === 0 || total > shared
      ? `The files first differ in block ${formatCount(differing[0] ?? shared)}`
      : `The files differ in ${nameBlocks(differing)}`,
    BACKGROUND.blocks,
    header,
    `Of the ${counted(shared, 'block')} that both files have, ${count}.`,
    total > shared &&
      `File ${longer} has ${formatCount(total - shared)} more, ${formatCount(total)} in all.`,
  ];
};

export const safe: Narrator = (scene) => {
  const name = digestName(scene);
  if (attackedBlocks(scene).length === 0)
    return [`With no attack, the safe hash is the ${name}`, BACKGROUND.safe];
  const apart = agree(scene.opened, (file) => file.safeHashes[scene.framing]) === false;
  const moved = `An attack moves the safe hash off the ${name}`;
  const heading = collides(scene) && apart ? 'The safe hashes differ' : moved;
  return [heading, BACKGROUND.safe, BACKGROUND.gitRefuses];
};

export const git: Narrator = (scene) => {
  const headers = new Set(
    scene.opened.files.map(({ blobHeader }) => `“${blobHeader.replace('\0', '\\0')}”`),
  );
  const how = `git hashes ${[...headers].join(' or ')} and then the file.`;
  if (scene.framing === 'file')
    return ['This is without git’s header', how, 'Tick “As git blobs” to put it in front.'];
  if (attackedBlocks(scene).length > 0) return ['This attack was made for git’s header', how];
  const bare: Scene = { ...scene, framing: 'file' };
  const spoiled = [how, BACKGROUND.shifted, BACKGROUND.gitChecks];
  if (collides(bare)) return ['As git blobs, they do not collide', ...spoiled];
  if (attackedBlocks(bare).length > 0)
    return ['Behind git’s header, the attack is gone', ...spoiled];
  return ['git hashes a header first', how, 'So a blob’s id is not the file’s SHA-1.'];
};

function afterFlips(scene: Scene, before: Scene): readonly [heading: string, why: string | false] {
  if (collides(scene))
    return [collides(before) ? 'They still collide' : 'Now they collide', BACKGROUND.suffix];
  const [attacked, was] = [scene, before].map((each) => attackedBlocks(each).length > 0);
  if (collides(before)) return ['The collision is gone', false];
  if (attacked)
    return [was ? 'Detection still finds an attack' : 'Now detection finds an attack', false];
  return was ? ['The attack is gone', BACKGROUND.exact] : ['A small change, a new digest', false];
}

export const flip: Narrator = (scene) => {
  const { files, unflipped } = scene.opened;
  if (!unflipped) {
    const file = chosenFile(scene);
    const last = file.traces[scene.framing].attackedBlocks.at(-1);
    const goesOn = fileOffset(file, scene.framing, (last ?? 0) + 1, 0) < file.size;
    return [
      'Flip a byte',
      BACKGROUND.flip,
      last !== undefined && `Try ${goesOn ? 'before, in and after' : 'before and in'} the attack.`,
      files.length === 2 && 'Shift+F flips it in both files.',
    ];
  }
  const before = { ...scene, opened: unflipped };
  const [heading, why] = afterFlips(scene, before);
  const changes = files.map(({ letter, source }, side) => {
    const bits = differingBits(traces(scene)[side]!.digest, traces(before)[side]!.digest);
    return (
      source.flips.length > 0 &&
      `The ${digestName(scene)} of ${letter} changed in ${bits} of its 160 bits.`
    );
  });
  return [heading, ...changes, why, BACKGROUND.reset];
};

export const pair: Narrator = (scene) => {
  if (!collides(scene)) {
    return [
      `Your two PDFs have two ${digestName(scene)}s`,
      scene.framing === 'blob' && BACKGROUND.shifted,
      flipCount(scene.opened) > 0 && BACKGROUND.reset,
    ];
  }
  return [
    'Your two PDFs have one SHA-1',
    'They start with SHAttered’s 320 bytes, which leave the two states equal.',
    BACKGROUND.suffix,
    BACKGROUND.pair,
  ];
};
