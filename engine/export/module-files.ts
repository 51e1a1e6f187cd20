/** The text of every file of an export in Go or Rust, which this folder calls a module. */
import { Hasher } from '../../native/hasher.ts';
import type { Code } from '../../solver/emit/code.ts';
import { emitGo } from '../../solver/emit/go.ts';
import { emitRust } from '../../solver/emit/rust.ts';
import { hexDigits } from '../../solver/emit/text.ts';
import type { Language } from '../../solver/index.ts';
import { testsOf } from '../../solver/packing.ts';
import { tailOf } from '../../solver/plan.ts';
import { nearMissesOf, witnessSet } from '../../solver/witness-set.ts';
import { UserError } from '../errors.ts';
import { builtInKernel } from '../kernels.ts';
import { fillTemplate, ownFiles, shambles } from './templates.ts';

export type ModuleLanguage = Exclude<Language, 'c'>;

const EMITTERS = { go: emitGo, rust: emitRust };

/** The lengths of harmless test messages: each side of each padding boundary, and one that fills many pools. */
const SOUND_LENGTHS = [0, 1, 55, 56, 63, 64, 119, 120, 640, 20_000];

/** The data of `sha1scope witnesses`, with near misses for these kernels' own forms of each condition. */
function testData(kernels: readonly Code[]): string {
  const { dvs } = witnessSet();
  const forms = kernels.map(({ prefix }) => [...testsOf(prefix), ...tailOf(prefix)]);
  const ownMisses = forms.flatMap((tests) => nearMissesOf(tests).flat());
  const listed = [...dvs.flatMap((dv) => [...dv.witnesses, ...dv.nearMisses]), ...ownMisses];
  const masks = new Map(listed.map(({ block, mask }) => [block, mask]));
  const blocks = Buffer.from([...masks.keys()].join(''), 'hex');
  const message = (length: number, start: Buffer = Buffer.alloc(0)): string => {
    const hasher = Hasher.start(builtInKernel().id, { safeHash: true });
    const whole = Buffer.concat([start, blocks.subarray(0, length)]);
    const { digest, collision } = hasher.outcomeWith(whole);
    const fields = [hexDigits(length), digest.toString('hex'), start.toString('hex')];
    return [collision ? 'attacked' : 'sound', ...fields].join(' ');
  };
  const planted = dvs.flatMap((dv) => dv.planted);
  const lines = [
    ...[...masks].map(([block, mask]) => `block ${block} ${mask}`),
    ...planted.map((it) => `planted ${it.block} ${it.chainingIn} ${it.partner.chainingOut}`),
    ...SOUND_LENGTHS.map((length) => message(length)),
    ...[0, 2000].flatMap((length) => [1, 2].map((n) => message(length, shambles(n)))),
  ];
  return fillTemplate('witnesses.txt', { lines });
}

/** A module's files, without its test data. The kernels come best first. */
export function moduleSources(lang: ModuleLanguage, kernels: Code[]): Map<string, string> {
  const about = fillTemplate('about.md', { kernels: kernels.map(({ id }) => `- \`${id}\``) });
  return new Map([
    ...ownFiles(lang, { about: about.trim() }),
    ...Object.entries(EMITTERS[lang](kernels)),
  ]);
}

/** File contents by relative path. `path` is that of a Go module. */
export function moduleFiles(lang: ModuleLanguage, kernels: Code[], path?: string) {
  if (path !== undefined && !/^\w[\w.~-]*(?<!\.)(\/[\w~-][\w.~-]*(?<!\.))*$/.test(path)) {
    throw new UserError(
      `${JSON.stringify(path)} is not the path of a Go module; give one like example.com/sha1dc`,
    );
  }
  const files = moduleSources(lang, kernels);
  if (path) files.set('go.mod', files.get('go.mod')!.replace('sha1dc', path));
  return files.set('testdata/witnesses.txt', testData(kernels));
}
