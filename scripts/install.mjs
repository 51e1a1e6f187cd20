// npm runs this in an installed package, and for `npm rebuild`. A fresh checkout has no dist/ yet,
// and gets its native core from `npm start`, `npm test` or `npm run build`.
import { existsSync, rmSync } from 'node:fs';
import { NATIVE_STAMP, tryBuildingNative } from './build/native.mjs';

// Without its stamp, the build looks for compilers and libraries again.
rmSync(NATIVE_STAMP, { force: true });
if (existsSync('dist/solver')) await tryBuildingNative();
