/** What each step says. Every claim about the open files is read off the scene, so any files do. */
import { FLOOR } from '../../solver/index.ts';
import { formatCount, plural } from '../kit/index.ts';
import {
  agree,
  attackedBlocks,
  attackIn,
  blocksAt,
  collides,
  differingBits,
  flipCount,
  nameBlocks,
  type Scene,
  traces,
} from './scene.ts';
import type { StepId } from './story.ts';

type Narrator = (scene: Scene) => readonly [heading: string, text: string];

export const ORDINARY_ODDS = `about 1 in ${Math.round(1 / FLOOR.tailEntry)}`;

const digests: Narrator = (scene) => {
  const same = agree(scene.opened, (file) => file.sha256);
  const promise = 'A hash promises that nobody can find two inputs with the same digest.';
  if (same === undefined) return ['One file and its digests', promise];
  if (same)
    return ['The same bytes twice', 'Equal files have equal digests. That is no collision.'];
  return collides(scene)
    ? [
        'Two different files, one SHA-1',
        `${promise} These two have one SHA-1, so a signature on either is valid for both. SHA-256 tells them apart.`,
      ]
    : ['Two different files, two SHA-1s', `${promise} These two keep that promise.`];
};

const blocks: Narrator = ({ opened: { differing, files } }) => {
  const how = 'SHA-1 reads 64 bytes at a time.';
  if (differing.blocks.length === 0)
    return ['A file is a row of blocks', `${how} The last block ends in padding and the length.`];
  const total = formatCount(Math.min(...files.map((file) => file.traces.file.blocks)));
  return differing.more
    ? [`The files differ from block ${differing.blocks[0]}`, `${how} The marked bytes differ.`]
    : [
        `The files differ in ${nameBlocks(differing.blocks)}`,
        `${how} Of ${total} blocks, ${differing.blocks.length} ${differing.blocks.length === 1 ? 'is' : 'are'} not the same in both files. The marked bytes differ.`,
      ];
};

const difference: Narrator = (scene) => {
  const state = 'Each block is mixed into a 160-bit state, the chaining value.';
  const [a, b] = blocksAt(scene);
  if (a && b && a.chainingIn !== b.chainingIn && a.chainingOut === b.chainingOut) {
    const bits = plural(differingBits(a.chainingIn, b.chainingIn), 'bit');
    return [
      'The difference goes to zero',
      `${state} The two states are ${bits} apart before block ${a.index}, and equal after it. From there on, any shared ending keeps them equal.`,
    ];
  }
  return [
    'How far apart the states are',
    `${state} One changed bit normally leaves two states about 80 bits apart for good. An attack steers that difference to zero.`,
  ];
};

const filter: Narrator = (scene) => {
  const block = blocksAt(scene)[scene.subject];
  const how =
    'The known attacks each follow a disturbance vector (DV), which forces some bits of a block. Testing those bits for 32 DVs is cheap, and only a DV that passes is recompressed.';
  const attack = attackIn(block);
  if (attack) return [`${attack.dv} passes the filter, and it is an attack`, how];
  return block?.candidates.length
    ? ['This block passes the filter, and is no attack', how]
    : ['The filter rules out every DV for this block', how];
};

const partner: Narrator = (scene) => {
  const block = blocksAt(scene)[scene.subject];
  const attack = attackIn(block);
  const how =
    'A DV says which bits the other block must differ in. Detection flips them, and runs SHA-1 backwards and forwards from the middle of this block.';
  if (!attack)
    return ['Recompression tries the partner block', `${how} Only an equal output is an attack.`];
  return attack.partnerOut === block?.chainingOut
    ? [
        'One file gives away the other',
        `${how} The output is the same, which chance does once in 2¹⁶⁰.`,
      ]
    : [
        'One file gives away the other',
        `${how} The input is the same, which reduced-round mode counts as an attack.`,
      ];
};

const safe: Narrator = (scene) => {
  const how =
    'In safe-hash mode an attacked block is compressed twice more. Every other file keeps its ordinary SHA-1.';
  if (attackedBlocks({ ...scene, framing: 'file' }).length === 0)
    return ['With no attack, the safe hash is SHA-1', how];
  return agree(scene.opened, (file) => file.safeHash) === false
    ? ['The safe hashes differ', `${how} git leaves this mode off, and refuses the object instead.`]
    : ['The safe hash leaves SHA-1 at the attack', how];
};

const git: Narrator = (scene) => {
  const header = scene.opened.files[0]?.blobHeader.replace('\0', '\\0');
  const how = `git hashes “${header}” and then the file. That shifts every block, and changes the state that the attack was made for.`;
  const asBlobs: Scene = { ...scene, framing: 'blob' };
  if (attackedBlocks(asBlobs).length > 0)
    return [
      'This attack was made for git’s header',
      `git hashes “${header}” and then the file, and detection finds the attack there.`,
    ];
  if (collides({ ...scene, framing: 'file' }))
    return [
      'As git blobs, they do not collide',
      `${how} A new attack could allow for it, so git checks.`,
    ];
  return [
    'git hashes a header first',
    `git hashes “${header}” and then the file, so a blob’s id is not the file’s SHA-1, and an attack on one is no attack on the other.`,
  ];
};

const flip: Narrator = (scene) => {
  if (flipCount(scene.opened) === 0)
    return [
      'Flip a byte',
      'Click any byte, or press F. It is inverted in memory only, and everything is hashed again. Try before, in and after the attack; Shift+F flips it in both files.',
    ];
  const next = 'Press R to reset.';
  if (collides(scene))
    return [
      'They still collide',
      `Once the states are equal, the same change to both files keeps them equal. ${next}`,
    ];
  if (traces(scene).every(({ attacks }) => attacks > 0)) {
    return [
      'The attack is still there',
      `Detection finds it in the blocks before the flipped byte. ${next}`,
    ];
  }
  return [
    'With this flip, there is no collision',
    `An attack holds only for the exact bytes that it was computed for. ${next}`,
  ];
};

const witness: Narrator = () => [
  'Passing the filter is not an attack',
  `Of ordinary blocks, ${ORDINARY_ODDS} passes the whole filter by chance. A witness is a block solved to pass for the DV you choose. Recompression clears it.`,
];

export const NARRATORS: Record<Exclude<StepId, 'overview'>, Narrator> = {
  digests,
  blocks,
  difference,
  filter,
  partner,
  safe,
  git,
  flip,
  witness,
};
