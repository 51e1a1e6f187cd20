export const TERMS = {
  contents:
    'git hashes a file behind a “blob 422435” header, which spoils the known collisions: the two SHAttered PDFs are ordinary, different blobs to git. This also hashes each blob without the header, as sha1sum would, and so finds such files. It takes up to twice as long.',
  libdeflate: 'Objects are inflated with libdeflate, and long streams with zlib.',
  zlib: 'Objects are inflated with zlib. For faster inflating, install libdeflate and run “npm rebuild”.',
  hashed: 'The size of all objects with their deltas resolved, which is what git hashes.',
  depth:
    'A pack stores most objects as a delta: changes to another object, which may be a delta too. Depth 0 is an object that is stored whole.',
  attack:
    'A block that recompression proves to be half of a collision. Reaching the tail or being recompressed is ordinary, and is no sign of one.',
} as const;
