// What each of the programs here does with the two entries. loading.ts knows the answers.
module.exports = async function exercise(library, crypto, { attack, repository }) {
  const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
  const bytes = Uint8Array.from(attack);
  let caught;
  try {
    crypto.createHash('sha1').update(bytes).digest();
  } catch (error) {
    caught = error instanceof library.CollisionError;
  }
  return {
    core: library.core().name,
    digests: [
      hex(library.hash('é')),
      hex(library.hashMany(['', 'é'])[1]),
      library.default.createHash().update('é').digest('hex'),
      crypto.hash('sha1', 'é'),
    ],
    caught,
    verdict: await library.verify?.(repository).then(
      ({ verdict }) => verdict,
      ({ message }) => message,
    ),
  };
};
