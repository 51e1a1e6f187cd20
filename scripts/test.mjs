// npm test [-- VITEST ARGUMENTS]: installs and builds what it must, then runs the tests.
import { build } from './build/index.mjs';
import { runPackage } from './build/run.mjs';

await build();
runPackage('vitest', ['run', ...process.argv.slice(2)], { stdio: 'inherit' });
