import { z } from 'zod';
import { LANGUAGES } from '../../solver/index.ts';
import { cannot, errorCode, UserError } from '../errors.ts';
import { soundPlan } from '../plan.ts';
import { markdownText } from '../text-table.ts';
import { chooseKernels, neverRun, oneForEachArchitecture, withFallbacks } from './kernel-choice.ts';
import { libraryFiles } from './library-files.ts';
import { moduleFiles } from './module-files.ts';
import { singleFiles } from './single-file.ts';
import { MANIFEST, writeFolder } from './write-folder.ts';

export const exportOptions = z.object({
  lang: z.enum(LANGUAGES).optional(),
  /** The path of a Go module. */
  module: z.string().optional(),
  /** One kernel id or several. With plans, each names only a pair, which runs the plan for its ISA. */
  kernel: z.string().or(z.string().array()).optional(),
  /** One plan, or an array with at most one for each ISA. */
  plan: z.unknown().optional(),
  /** One C file and one header, in place of a library with a Makefile. */
  single: z.boolean().optional(),
  /** A single file without `SHA1DCMany`, and with one kernel for each architecture and plain C. */
  minimal: z.boolean().optional(),
  /** What the single file's external symbols begin with. */
  prefix: z.string().optional(),
  /** The CPU whose simulation the kernels were chosen by, for the library's README to say so. */
  simulatedOn: z.string().max(200).optional(),
  directory: z.string(),
});

export type ExportOptions = z.input<typeof exportOptions>;

/** Writes kernels as a self-contained library, and names the files and the kernels that were asked for. */
export function exportLibrary(options: ExportOptions) {
  const { directory, kernel = [], plan = [], single, minimal, prefix, simulatedOn } = options;
  const { lang = 'c', module } = options;
  if (directory === '')
    throw new UserError('the name of the folder is empty; give one to export to');
  if (prefix !== undefined && !single)
    throw new UserError('only a single file takes a prefix; add --single');
  if (minimal && !single) throw new UserError('only a single file can be minimal; add --single');
  if (single && lang !== 'c')
    throw new UserError('only C can be a single file; leave out --single');
  if (module !== undefined && lang !== 'go')
    throw new UserError('only Go has a module path; add --lang go');
  const plans = [plan].flat().map((each) => soundPlan(each, 'this'));
  const chosen = chooseKernels([kernel].flat(), plans, lang);
  const carried = minimal ? oneForEachArchitecture(chosen) : withFallbacks(chosen, lang);
  const inC = single ? singleFiles : libraryFiles;
  const files =
    lang === 'c' ? inC(carried, chosen, minimal, prefix) : moduleFiles(lang, carried, module);
  if (simulatedOn !== undefined && !single) {
    const note = `The kernel was chosen from a simulated ${markdownText(simulatedOn)}, not from a measurement. "sha1scope tune" on the real CPU can check it.`;
    files.set('README.md', `${files.get('README.md')}\n${note}\n`);
  }
  try {
    writeFolder(directory, files);
  } catch (error) {
    if (!errorCode(error)) throw error;
    cannot(`export to ${directory}`, 'choose another folder')(error);
  }
  const kernels = chosen.map(({ id }) => id);
  const unused = neverRun(chosen).map(({ id }) => id);
  return { kernel: kernels[0]!, kernels, unused, files: [...files.keys(), MANIFEST].sort() };
}
