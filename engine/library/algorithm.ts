/** Recognizes the algorithm names that node:crypto's calls take as their first argument. */

/** Every name by which OpenSSL knows SHA-1. It reads a name only as far as a NUL. */
const SHA1 = /^(sha-?1|ssl3-sha1|rsa-sha1(-2)?|sha1WithRSAEncryption|1\.3\.14\.3\.2\.26)(\0|$)/i;

export const isSha1 = (algorithm: string): boolean => algorithm === 'sha1' || SHA1.test(algorithm);

/** Matches the start of any of OpenSSL's digest names, or of an OID. */
const ANY =
  /^((sha|shake|keccak|md|mdc|r(ipe)?md|blake|sm)-?\d|ripemd|rsa-|id-rsa|ssl3-|(\d+\.){5})/i;

export const looksLikeAlgorithm = (text: string): boolean => ANY.test(text);
