// Every sentence that the lesson can say of the open files, and what must be true for it to say that.
import { maskOf } from '../../../solver/conditions.ts';
import { DVS, FULL_RANKS } from '../../../solver/index.ts';
import { dvNamed } from '../../../solver/vectors.ts';
import { openssl } from '../../engine/known-answers.ts';
import { bitsApart, detect, padded, partnerOf } from './oracle.ts';

/** No test file has an attack past here, and the walk looks no further. */
export const KNOWN_BLOCKS = 130;

function fileTruth(bytes: Buffer, framing, reducedRound) {
  const header = framing === 'blob' ? `blob ${bytes.length}\0` : '';
  const message = Buffer.concat([Buffer.from(header), bytes]);
  const blocks = padded(message);
  const runs = detect(blocks.slice(0, KNOWN_BLOCKS), reducedRound);
  const attacked = runs.flatMap(({ attack }, index) => (attack ? [index] : []));
  return { bytes, blocks, runs, attacked, digest: openssl(message) };
}

/** What is true of some files as a whole, from their bytes alone. */
export function truthOf(contents: Buffer[], framing, reducedRound) {
  const files = contents.map((bytes) => fileTruth(bytes, framing, reducedRound));
  const [a, b] = files;
  const distinct = Boolean(b) && !a.bytes.equals(b.bytes);
  const counts = files.map(({ blocks }) => blocks.length);
  return {
    files,
    distinct,
    name: framing === 'blob' ? 'blob id' : 'SHA-1',
    identical: Boolean(b) && !distinct,
    collide: distinct && a.digest === b.digest,
    attacked: files.some(({ attacked }) => attacked.length > 0),
    shared: Math.min(...counts),
    total: Math.max(...counts),
    differing: a.blocks.flatMap((block, at) =>
      b?.blocks[at]?.equals(block) === false ? [at] : [],
    ),
  };
}

const number = (text) => Number(text.replaceAll(',', ''));
const bits = (text) => (text === 'equal' ? 0 : parseInt(text));
const side = (letter) => 'AB'.indexOf(letter);

function listed(text) {
  const all = text.match(/\d+/g).map(Number);
  return text.includes(' to ')
    ? Array.from({ length: all[1] - all[0] + 1 }, (_, at) => all[0] + at)
    : all;
}

/** `now` is what is shown, `bare` is that without git's header, and `before` is that without flips. */
export function claimsAbout({ scene, now, bare, before, dv, conditions }) {
  const { files } = now;
  const file = files[scene.subject];
  const run = file.runs[scene.block];
  const partner = run && partnerOf(run, dv);
  const shown = run?.partners.find(({ name }) => name === dv) ?? run?.attack ?? run?.partners[0];
  const apartAt = (t) => bitsApart(run.stateHex(t), partner.stateHex(t));
  const [first, second] = files.map(({ runs }) => runs[scene.block]);
  const other = files.length === 1 ? first.attack : second;
  const [start, end] =
    first && other ? ['input', 'output'].map((key) => bitsApart(first[key], other[key])) : [];
  const passes = (name) => (maskOf(file.blocks[scene.block]) >>> dvNamed(name).index) & 1;
  const broken = conditions?.filter(
    ({ a, b, xor }) => (((run.w[a[0]] >>> a[1]) ^ (run.w[b[0]] >>> b[1])) & 1) !== xor,
  );
  const inPrefix = (some) => some.filter(({ group }) => group !== undefined).length;
  const leads = (index, { output }) =>
    file.runs[index + 1]?.partners.some(
      (next) => next.input === output && (next.attack || leads(index + 1, next)),
    );
  const leadsUp = (index) => file.runs[index]?.partners.some((each) => leads(index, each));
  const near = run?.partners.find(({ output }) => bitsApart(output, run.output) <= 40);
  const shortened = run?.partners.find(({ input }) => input === run.input);
  const own = run?.partners.find(({ name }) => name === dv);
  const [role] = Object.entries({
    ordinary: !own,
    attack: own?.attack,
    [leadsUp(scene.block - 1) ? 'earlier' : 'first']: own && leads(scene.block, own),
    near: own === near,
    shortened: own === shortened,
    survivor: true,
  }).find(([, applies]) => applies);
  const made = !['ordinary', 'survivor'].includes(role);
  const flagged = files.filter(({ attacked }) => attacked.length > 0);
  const { disturbance } = dvNamed(dv);
  const lastStart = (t) => disturbance.findLastIndex((word, at) => at <= t && word !== 0);
  const safe = scene.opened.files.map(({ safeHashes }) => safeHashes[scene.framing]);
  const isAttack = shown?.name === dv && shown.attack;

  const claims = Object.entries({
    'One file and its digests': () => files.length === 1,
    'The same bytes twice|Equal files have equal digests, and that is no collision|The files are identical':
      () => now.identical,
    '(?:Two different files,|Your two PDFs have) two (.*)s': (name) =>
      now.distinct && !now.collide && name === now.name,
    '(?:Two different files,|Different files,|Your two PDFs have) one (.*)': (name) =>
      now.collide && name === now.name,
    'These two keep that promise|No collision': () => now.distinct && !now.collide,
    'These two break it, .*|SHA-256 tells them apart|Collision': () => now.collide,
    'The (SHA-1|blob id)s differ': (name) =>
      name === now.name && files[0].digest !== files[1].digest,
    Attack: () => now.attacked,
    'No attack|Neither file holds an attack': () => !now.attacked,
    'Checked (\\S+) blocks?': (count) => number(count) === now.total,
    'Detection flags (blocks? .*)': (list) => {
      const claimed = list.split(', and ').flatMap((part) => {
        const [, where, whose] = /^(.*?) of (.*)$/.exec(part);
        const sides =
          whose === 'both files' ? [0, 1] : [files.length === 1 ? 0 : side(whose.at(-1))];
        return sides.map((at) => [files[at], listed(where).join()]);
      });
      return (
        claimed.length === flagged.length &&
        claimed.every(([file, blocks]) => file.attacked.join() === blocks)
      );
    },

    'A file of (\\S+) blocks?': (count) => files.length === 1 && number(count) === now.total,
    'The same (\\S+) blocks? twice': (count) => now.identical && number(count) === now.total,
    'Here git’s header comes first': () => scene.framing === 'blob',
    'The files first differ in block (\\S+)': (at) =>
      number(at) === (now.differing[0] ?? now.shared),
    'The files differ in (.*)': (where) =>
      now.shared === now.total && listed(where).join() === now.differing.join(),
    'Of the (\\S+) blocks? that both files have, (over )?(\\d+) differs?': (all, over, count) =>
      number(all) === now.shared &&
      (over ? now.differing.length > +count : now.differing.length === +count),
    'File (.) has (\\S+) more, (\\S+) in all': (letter, more, all) =>
      files[side(letter)].blocks.length === number(all) && number(more) === now.total - now.shared,
    'File (.) ends before block (\\S+)': (letter, at) =>
      number(at) === scene.block && files[side(letter)].blocks.length <= scene.block,

    'Nothing to compare this block with|There is no second file, and this block is not flagged':
      () => files.length === 1 && !run.attack,
    '(The two states|This file’s state and its partner’s) are (.*) before block (\\S+), and (.*) after it':
      (whose, from, at, to) =>
        (whose === 'The two states') === (files.length === 2) &&
        number(at) === scene.block &&
        bits(from) === start &&
        bits(to) === end,
    'The difference goes to zero': () => start > 0 && end === 0,
    'The states are equal here': () => start === 0 && end === 0,
    'The states part here': () => start === 0 && end > 0,
    'The states stay apart': () => start > 0 && end > 0,
    'A collision only for a shortened SHA-1': () => start === 0 && end > 0 && run.attack,
    'They are equal again after (\\d+) steps, .*': (steps) =>
      start === 0 && run.stateHex(+steps) === other.stateHex(+steps),

    'Block (\\S+) is no attack on (.*)': (at, name) =>
      number(at) === scene.block && name === dv && ['ordinary', 'survivor'].includes(role),
    'This is the partner that the DV would give it: after step (\\d+) the two are (.*)': (t, far) =>
      bits(far) === apartAt(+t + 1),
    'Step (\\d+): a local collision starts at bit (\\d+)': (t, bit) =>
      made && (disturbance[t] >>> bit) & 1,
    'Step (\\d+): correction (\\d) of 5': (t, nth) => made && lastStart(+t) === t - nth,
    'Step (\\d+): the last correction, and the difference is zero': (t) =>
      made && apartAt(+t) > 0 && apartAt(+t + 1) === 0,
    'Step (\\d+): the two states (are equal|differ)': (t, how) =>
      made && (how === 'differ') === apartAt(+t + 1) > 0,
    'After this step the block and its partner are (.*)': (far) =>
      bits(far) === apartAt((scene.at ?? lastStart(57 + 7 * Number(dvNamed(dv).k >= 50))) + 1),
    '(?:At|From) step (\\d+),? (?:they are equal|where the states are equal).*': (t) =>
      apartAt(+t) === 0,

    'Block (\\S+) meets all (\\d+) conditions of (.*)': (at, all, name) =>
      number(at) === scene.block && +all === FULL_RANKS[name] && passes(name),
    'Block (\\S+) breaks (\\d+) of the (\\d+) conditions of (.*)': (at, count, all, name) =>
      number(at) === scene.block &&
      +count === broken.length &&
      +all === FULL_RANKS[name] &&
      !passes(name),
    'The prefix tests (\\d+) of these, and the tail (\\d+)': (prefix, tail) =>
      +prefix === inPrefix(conditions) && +prefix + +tail === FULL_RANKS[dv],
    'None is broken, so this DV is recompressed': () => passes(dv),
    'The (prefix|tail) rules this DV out': (stage) =>
      !passes(dv) && (stage === 'prefix') === inPrefix(broken) > 0,

    'The filter rules out every DV for this block|No partner is tried for this block': () =>
      !DVS.some(({ name }) => passes(name)),
    '(\\S+) passes the filter, and it is an attack': (name) => run.attack?.name === name,
    'This block passes the filter, and is no attack': () =>
      run.partners.length > 0 && !run.attack && !near && !shortened && !leadsUp(scene.block),
    'This is the attack’s first block': () => leadsUp(scene.block) && !leadsUp(scene.block - 1),
    'This block leads up to the attack': () => leadsUp(scene.block),
    'This block is a near-collision': () => near && !run.attack && !leadsUp(scene.block),
    'This block collides only for a shortened SHA-1|Reduced-round mode flags it': () =>
      shortened && !near && !run.attack,
    'It and its partner start (.*), and end (.*)': (from, to) =>
      run.partners.some(
        ({ input, output }) =>
          bitsApart(input, run.input) === bits(from) && bitsApart(output, run.output) === bits(to),
      ),
    'This partner does not collide|The outputs differ, so this DV is not flagged': () =>
      !shown.attack && shown.output !== run.output,
    'One block gives away the other': () => shown.attack,
    'The outputs are equal, which chance .*': () => shown.output === run.output,
    'The inputs are equal, which reduced-round .*': () =>
      scene.opened.reducedRound && shown.input === run.input,

    'Recompression runs both ways from the middle': () => scene.reach < 65,
    'An attack stays on its path, and a survivor does not': () => isAttack,
    'This block leads up to the attack, and is not flagged': () => /first|earlier/.test(role),
    'This block ends near its partner, and is not flagged': () => role === 'near',
    'This survivor is cleared, and an attack is not': () => role === 'survivor',
    'The filter spares this block the recompression shown': () => !passes(dv),
    'The outputs are (.*) for this block, and (.*) for the one beside it': (mine, beside) =>
      bits(mine) === bitsApart(run.output, partner.output) &&
      (isAttack ? bits(beside) > 40 : bits(beside) === 0),

    'With no attack, the safe hash is the (.*)': (name) =>
      name === now.name && !now.attacked && files.every(({ digest }, i) => digest === safe[i]),
    'The safe hashes differ': () => safe[0] !== safe[1],
    'An attack moves the safe hash off the (.*)': (name) =>
      name === now.name &&
      now.attacked &&
      files.every(({ digest, attacked }, i) => (digest !== safe[i]) === attacked.length > 0),
    'git hashes (“.*”) and then the file': (headers) =>
      headers.match(/blob \d+/g).join() ===
      [...new Set(files.map(({ bytes }) => `blob ${bytes.length}`))].join(),
    'This is without git’s header|Tick “As git blobs” .*': () => scene.framing === 'file',
    'As git blobs, they do not collide': () =>
      scene.framing === 'blob' && bare.collide && !now.collide,
    'Behind git’s header, the attack is gone': () => bare.attacked && !now.attacked,
    'git hashes a header first|So a blob’s id is not the file’s SHA-1': () =>
      files[0].digest !== bare.files[0].digest,

    'Flip a byte': () => files.every(({ digest }, i) => digest === before.files[i].digest),
    'Try before(, in and after| and in) the attack': (places) =>
      file.attacked.length > 0 &&
      places.includes('after') === file.bytes.length > 64 * (file.attacked.at(-1) + 1),
    'Shift\\+F flips it in both files': () => files.length === 2,
    'They still collide': () => before.collide && now.collide,
    'The collision is gone': () => before.collide && !now.collide,
    'Detection still finds an attack': () => before.attacked && now.attacked,
    'The attack is gone': () => before.attacked && !now.attacked,
    'A small change, a new digest': () => !before.attacked && !now.attacked,
    'The (.*) of (.) changed in (\\d+) of its 160 bits': (name, letter, count) =>
      name === now.name &&
      +count === bitsApart(files[side(letter)].digest, before.files[side(letter)].digest),

    'Passing the filter is not an attack': () => run.partners.length > 0 && !now.attacked,
    'This one passes for (\\S+), and recompression clears it': (name) =>
      passes(name) && !run.attack,
    'This block does not pass for (\\S+)': (name) => !passes(name),
    'Press W for one that does': () => scene.step === 'witness',
    'They start with SHAttered’s 320 bytes, .*': () =>
      files[0].runs[4].output === files[1].runs[4].output,
  }) as [string, (...parts: string[]) => unknown][];
  return { claims, role: run && role };
}
