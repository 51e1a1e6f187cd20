// For binding.gyp: prints the files with one extension in some folders, at any depth.
import { existsSync, readdirSync } from 'node:fs';

const [extension = '', ...folders] = process.argv.slice(2);
for (const folder of folders.filter((path) => existsSync(path))) {
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    if (name.endsWith(extension)) console.log(`${folder}/${name.replaceAll('\\', '/')}`);
  }
}
