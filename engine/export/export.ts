import { kernelId } from '../../solver/index.ts';
import { describeError, errorCode, UserError } from '../errors.ts';
import { exportableKernel } from './kernel-choice.ts';
import { libraryFiles } from './library-files.ts';
import { MANIFEST, writeFolder } from './write-folder.ts';

export interface ExportResult {
  kernel: string;
  /** Relative to the folder. */
  files: string[];
}

/** Writes a kernel as a self-contained C library. */
export function exportLibrary(options: { kernel?: string; directory: string }): ExportResult {
  const { directory } = options;
  if (directory === '')
    throw new UserError('the name of the folder is empty; give one to export to');
  const kernel = exportableKernel(options.kernel);
  const files = libraryFiles(kernel);
  try {
    writeFolder(directory, files);
  } catch (error) {
    if (!errorCode(error)) throw error;
    throw new UserError(
      `cannot export to ${directory}: ${describeError(error)}; choose another folder`,
    );
  }
  return { kernel: kernelId(kernel), files: [...files.keys(), MANIFEST].sort() };
}
