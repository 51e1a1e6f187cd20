/** A file in a repository's object store. What comes before the match is the repository. */
const IN_STORE = /[/\\]objects[/\\](?:pack[/\\][^/\\]+\.pack|[\da-f]{2}[/\\][\da-f]{38,62})$/;

/** The repositories, packs and bundles that some of these files belong to, or are. */
export function gitAmong(paths: readonly string[]): string[] {
  const found = paths.filter((path) => IN_STORE.test(path) || /\.(pack|bundle)$/.test(path));
  return found.map((path) => path.replace(IN_STORE, '').replace(/[/\\]\.git$/, ''));
}
