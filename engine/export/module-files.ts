/** The text of every file of an export in Go or Rust, which this folder calls a module. */
import { Hasher } from '../../native/hasher.ts';
import { codeOf } from '../../solver/emit/code.ts';
import { emitGo } from '../../solver/emit/go.ts';
import { emitRust } from '../../solver/emit/rust.ts';
import { hexDigits } from '../../solver/emit/text.ts';
import { groupsOfKernel, kernelId, type KernelRecipe, type Language } from '../../solver/index.ts';
import { testsOf } from '../../solver/packing.ts';
import { tailOf } from '../../solver/plan.ts';
import { nearMissesOf, witnessSet } from '../../solver/witness-set.ts';
import { UserError } from '../errors.ts';
import { builtInKernel } from '../kernels.ts';
import { fillTemplate, filesIn, readPackageFile, shambles } from './templates.ts';

export type ModuleLanguage = Exclude<Language, 'c'>;

const EMITTERS = { go: emitGo, rust: emitRust };

/** The lengths of harmless test messages: each side of each padding boundary, and one that fills many pools. */
const SOUND_LENGTHS = [0, 1, 55, 56, 63, 64, 119, 120, 640, 20_000];

/** The data of `sha1scope witnesses`, with near misses for these kernels' own forms of each condition. */
function testData(kernels: readonly KernelRecipe[]): string {
  const { dvs } = witnessSet();
  const ownMisses = kernels
    .map(groupsOfKernel)
    .flatMap((groups) => nearMissesOf([...testsOf(groups), ...tailOf(groups)]).flat());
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

/** What builds the module. The kernels come best first. */
export function moduleSources(lang: ModuleLanguage, kernels: KernelRecipe[]): Map<string, string> {
  const list = kernels.map((spec) => `- \`${kernelId(spec)}\``);
  const about = fillTemplate('about.md', { kernels: list }).trim();
  const files = new Map(Object.entries(EMITTERS[lang](kernels.map(codeOf))));
  for (const [path] of filesIn(`native/export/${lang}`))
    files.set(path, fillTemplate(`${lang}/${path}`, { about }));
  return files;
}

/** File contents by relative path. `path` is that of a Go module. */
export function moduleFiles(lang: ModuleLanguage, kernels: KernelRecipe[], path?: string) {
  if (path !== undefined && !/^\w[\w.~-]*(?<!\.)(\/[\w~-][\w.~-]*(?<!\.))*$/.test(path)) {
    throw new UserError(
      `${JSON.stringify(path)} is not the path of a Go module; give one like example.com/sha1dc`,
    );
  }
  const files = moduleSources(lang, kernels);
  if (path) files.set('go.mod', files.get('go.mod')!.replace('sha1dc', path));
  return files
    .set('LICENSE', readPackageFile('LICENSE'))
    .set('testdata/witnesses.txt', testData(kernels));
}
