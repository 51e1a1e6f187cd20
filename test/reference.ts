// Finds the reference C library, the oracle of the tests. It is compiled where it is
// installed, and never copied.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const CRATES = '/usr/share/cargo/registry';
const NAME = 'sha1collisiondetection';
const installed = existsSync(CRATES) && readdirSync(CRATES).find((name) => name.startsWith(NAME));

/** The folder that holds its lib/ and src/. It may not exist. */
export const REFERENCE = process.env.SHA1SCOPE_REFERENCE ?? join(CRATES, installed || NAME);
