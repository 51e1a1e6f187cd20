/** An export as one C file and one header, made from the files of an export as a folder. */
import { preferencesAmong } from '../../solver/dispatch.ts';
import { type Code, HOMES } from '../../solver/emit/code.ts';
import { percentInTail } from '../../solver/emit/tables.ts';
import { LANES, pairId } from '../../solver/index.ts';
import { UserError } from '../errors.ts';
import { amalgamate, heading } from './amalgamate.ts';
import { forVariant, libraryFiles } from './library-files.ts';
import { fillTemplate } from './templates.ts';

const DEFAULT_PREFIX = 'SHA1DC';
/** What the interface's symbols begin with in the sources. */
const LINK_PREFIX = 'SHA1DCFast';

/** The files that come after the core, so that they are outside the part whose symbols are hidden. */
const INTERFACE = 'sha1dc.c';
const PLAIN_NAMES = 'plain-names.c';
const SELF_TEST = 'self-test.c';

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
  const homeOf = (path: string) => HOMES.find(({ folder }) => path.startsWith(`${folder}/`));
  const unitsOf = (home?: object): string[] => units.filter((path) => homeOf(path) === home);
  return [
    part('For every CPU', unitsOf(undefined)),
    ...HOMES.map((home) => part(`For ${home.folder}`, unitsOf(home), home.guard)),
    '#ifdef HIDES_SYMBOLS\n#pragma GCC visibility pop\n#endif\n\n',
    part('The interface', [INTERFACE]),
    part('The self-test', [SELF_TEST], 'SHA1DC_SELF_TEST'),
    part('Under the plain names', withPlainNames ? [PLAIN_NAMES] : []),
  ].join('');
}

function kernelRow(code: Code): string {
  const size = `${String(code.prefix.length).padStart(3)} groups of up to ${LANES[code.isa]}`;
  return `  ${code.id.padEnd(24)}${size.padEnd(24)}${percentInTail(code).padStart(7)}`;
}

function commandFor(chosen: Code[], prefix: string, minimal: boolean): string {
  const options = chosen.flatMap((code) =>
    code.groups ? [`--plan ${code.isa}.json`, `--kernel ${pairId(code)}`] : `--kernel ${code.id}`,
  );
  if (prefix !== DEFAULT_PREFIX) options.push(`--prefix ${prefix}`);
  return `sha1scope export --single${minimal ? ' --minimal' : ''} -o . ${[...new Set(options)].join(' ')}`;
}

/** File contents by name. `prefix` is what every external symbol begins with. */
export function singleFiles(
  kernels: Code[],
  chosen: Code[],
  minimal = false,
  prefix = DEFAULT_PREFIX,
) {
  if (!/^[A-Za-z]\w{0,63}$/.test(prefix)) {
    throw new UserError(
      `${JSON.stringify(prefix)} cannot begin a name in C; give a letter, then up to 63 letters, digits or _`,
    );
  }
  const folder = libraryFiles(kernels, chosen, minimal);
  const sources = new Map<string, string>();
  for (const [path, text] of folder)
    sources.set(path.replace(/^(src|test)\//, ''), forVariant(text, minimal));
  const { one, many } = preferencesAmong(kernels, chosen);
  const forMany = `
For SHA1DCMany, which uses up to 80 KiB of stack. Here xN means N messages at once:
${many.map(kernelRow).join('\n')}
Zen and Zen+ run AVX2 in halves: there shanix2 comes before avx2x8, unless only that was named.
Only Neoverse V cores run armv8x2, unless it was named.`;
  const opening = fillTemplate('single/opening.h', {
    command: commandFor(chosen, prefix, minimal),
    kernels: ['For SHA1DCInit:', one.map(kernelRow), !minimal && forMany],
    license: folder.get('LICENSE')!.trim(),
  });
  const source = `${opening}\n${joinSources(sources, prefix === DEFAULT_PREFIX).trimEnd()}\n`;

  const header = folder.get('sha1dc/sha1.h')!;
  return new Map([
    ['sha1dc-fast.c', source.replaceAll(/\bsha1scope_/g, prefix.replace(/_?$/, '_'))],
    ['sha1dc-fast.h', prefix === DEFAULT_PREFIX ? header : header.replaceAll(LINK_PREFIX, prefix)],
  ]);
}
