/** An export as one C file and one header, made from the files of an export as a folder. */
import { ARCHITECTURES } from '../../solver/emit/code.ts';
import { kernelId, type KernelRecipe, pairId, planOfKernel } from '../../solver/index.ts';
import { UserError } from '../errors.ts';
import { amalgamate, heading } from './amalgamate.ts';
import { preferencesAmong } from './kernel-choice.ts';
import { libraryFiles } from './library-files.ts';
import { fillTemplate, forVariant, percentInTail } from './templates.ts';

const DEFAULT_PREFIX = 'SHA1DC';
/** What the interface's symbols begin with in the sources. */
const LINK_PREFIX = 'SHA1DCFast';

/** The files that come after the core, so that they are outside the part whose symbols are hidden. */
const INTERFACE = 'sha1dc.c';
const PLAIN_NAMES = 'plain-names.c';
const SELF_TEST = 'self-test.c';

export interface SingleOptions {
  /** What every external symbol begins with. */
  readonly prefix?: string | undefined;
  readonly minimal?: boolean | undefined;
}

/** All the C of an export as a folder, in a part for every CPU and one for each architecture. */
function joinSources(files: ReadonlyMap<string, string>, withPlainNames: boolean): string {
  // The headers that are already written. single/opening.h includes the public one.
  const common = new Set(['../sha1dc/sha1.h']);
  const part = (title: string, units: string[], guard?: string): string => {
    // Headers written inside an #ifdef are written again for later parts, since a compiler may skip that part.
    const text = amalgamate(units, files, guard ? new Set(common) : common);
    const guarded = guard ? `#ifdef ${guard}\n${text}#endif /* ${guard} */\n` : text;
    return units.length > 0 ? `${heading(title, '#')}\n${guarded}\n` : '';
  };
  const units = [...files.keys()].filter(
    (path) => path.endsWith('.c') && ![INTERFACE, PLAIN_NAMES, SELF_TEST].includes(path),
  );
  const homes = Object.values(ARCHITECTURES).map((home) => ({
    ...home,
    own: units.filter((path) => path.startsWith(`${home.folder}/`)),
  }));
  const forAll = units.filter((path) => !homes.some(({ own }) => own.includes(path)));
  return [
    part('For every CPU', forAll),
    ...homes.map(({ folder, own, guard }) => part(`For ${folder}`, own, guard)),
    '#ifdef HIDES_SYMBOLS\n#pragma GCC visibility pop\n#endif\n\n',
    part('The interface', [INTERFACE]),
    part('The self-test', [SELF_TEST], 'SHA1DC_SELF_TEST'),
    part('Under the plain names', withPlainNames ? [PLAIN_NAMES] : []),
  ].join('');
}

function kernelTable(kernels: readonly KernelRecipe[]): string {
  const rows = kernels.map((kernel) => {
    const plan = planOfKernel(kernel);
    const prefix = `${String(plan.groups.length).padStart(3)} groups of up to ${plan.lanes}`;
    return `  ${kernelId(kernel).padEnd(24)}${prefix.padEnd(24)}${percentInTail(plan).padStart(7)}`;
  });
  return rows.join('\n');
}

function commandFor(chosen: readonly KernelRecipe[], prefix: string, minimal: boolean): string {
  const options = chosen.flatMap((kernel) =>
    kernel.groups
      ? [`--plan ${kernel.isa}.json`, `--kernel ${pairId(kernel)}`]
      : [`--kernel ${kernelId(kernel)}`],
  );
  if (prefix !== DEFAULT_PREFIX) options.push(`--prefix ${prefix}`);
  return [`sha1scope export --single${minimal ? ' --minimal' : ''} -o .`, ...new Set(options)].join(
    ' ',
  );
}

/** File contents by name. */
export function singleFiles(
  kernels: readonly KernelRecipe[],
  chosen: readonly KernelRecipe[],
  { prefix = DEFAULT_PREFIX, minimal = false }: SingleOptions,
): Map<string, string> {
  if (!/^[A-Za-z]\w{0,63}$/.test(prefix)) {
    throw new UserError(
      `${JSON.stringify(prefix)} cannot begin a name in C; give a letter, then up to 63 letters, digits or _`,
    );
  }
  const folder = libraryFiles(kernels, chosen, minimal);
  const sources = new Map(
    [...folder].map(([path, text]) => [
      path.replace(/^(src|test)\//, ''),
      forVariant(text, minimal),
    ]),
  );
  const { one, many } = preferencesAmong(kernels, chosen);
  const forMany = `
For SHA1DCMany, which uses up to 80 KiB of stack. Here xN means N messages at once:
${kernelTable(many)}
Zen and Zen+ run AVX2 in halves: there shanix2 comes before avx2x8, unless only that was named.
Only Neoverse V cores run armv8x2, unless it was named.`;
  const opening = fillTemplate('single/opening.h', {
    command: commandFor(chosen, prefix, minimal),
    kernels: `For SHA1DCInit:\n${kernelTable(one)}${minimal ? '' : `\n${forMany}`}`,
    license: folder.get('LICENSE')!.trim(),
  });
  const source = `${opening}\n${joinSources(sources, prefix === DEFAULT_PREFIX).trimEnd()}\n`;

  const header = folder.get('sha1dc/sha1.h')!;
  return new Map([
    ['sha1dc-fast.c', source.replaceAll(/\bsha1scope_/g, prefix.replace(/_?$/, '_'))],
    ['sha1dc-fast.h', prefix === DEFAULT_PREFIX ? header : header.replaceAll(LINK_PREFIX, prefix)],
  ]);
}
