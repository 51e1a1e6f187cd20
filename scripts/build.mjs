// npm run build [STEP...]
import { build } from './build/index.mjs';

await build(...process.argv.slice(2));
