// For binding.gyp: prints the files with one extension in some folders, at any depth.
import { filesIn } from './files.mjs';

const [extension = '', ...folders] = process.argv.slice(2);
for (const file of filesIn(...folders)) if (file.endsWith(extension)) console.log(file);
