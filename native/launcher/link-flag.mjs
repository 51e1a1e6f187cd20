// For binding.gyp: prints the flag that links the launcher statically, if this toolchain can.
import { spawnSync } from 'node:child_process';

const { CXX = 'c++', CFLAGS = '', LDFLAGS = '' } = process.env;
const link = `${CXX} ${CFLAGS} ${LDFLAGS} -fPIE -static-pie -xc - -lz -o /dev/null`;
const input = '#include <zlib.h>\nint main(void) { return inflateEnd(0); }';
// A sanitizer's runtime needs the dynamic loader.
const isStatic =
  !link.includes('-fsanitize') && spawnSync(link, { shell: true, input }).status === 0;
console.log(isStatic ? '-static-pie' : '-Wl,--as-needed');
