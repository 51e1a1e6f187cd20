// Builds exports as a user would. SHA1SCOPE_TEST_BUILDS chooses compilers, as for the core's tests.
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { exportLibrary } from '../../../engine/export/export.ts';
import { CHOSEN_BUILDS } from '../../native/core/builds.ts';
import { REFERENCE } from '../../reference.ts';
import { collisionFile, scratch, testWith } from '../../tools.ts';
import { ABC, runUser, SLOW, symbolsOf } from './programs.ts';

describe.each(CHOSEN_BUILDS.filter(({ name }) => !['sixteen', 'wasm'].includes(name)))(
  'an export in the $name build',
  (build) => {
    const { name, cc, flags = [], emulator = [] } = build;
    const tools = ['make', cc, ...emulator.slice(0, 1)];
    const directory = scratch();
    const make = (target) => {
      const variables = [
        `CC=${cc}`,
        `CFLAGS=-Wall -Wextra ${flags.join(' ')}`,
        `RUN=${emulator.join(' ')}`,
      ];
      return spawnSync('make', ['-s', '-j2', ...variables, ...target], {
        cwd: directory,
        encoding: 'utf8',
      });
    };

    testWith(...tools)(
      'builds with no warnings, and passes its self-test',
      () => {
        exportLibrary({ directory });
        // Apple's ranlib remarks on the objects for other CPUs, which are empty.
        const stderr = expect.stringMatching(/^(.*ranlib: .* has no symbols.*\n)*$/);
        expect(make([])).toMatchObject({ status: 0, stderr });
        expect(readdirSync(directory)).toContain('libsha1detectcoll.a');
        const { status, stdout } = make(['check']);
        expect(stdout).toMatch(/^\d{2,} passed, 0 failed$/m);
        expect(status).toBe(0);
      },
      SLOW,
    );

    testWith(...tools, REFERENCE)(
      "makes the reference's own main.c print what it prints with the reference",
      () => {
        const files = readdirSync(collisionFile(''))
          .filter((file) => /\.(pdf|bin)$/.test(file))
          .map(collisionFile);
        expect(files).toHaveLength(5);
        const outputs = (...library) =>
          // A program with "partial" in its name turns on reduced-round mode.
          ['sha1dcsum', 'sha1dcsum_partialcoll'].map((called) => {
            const program = join(scratch(), called);
            execFileSync(cc, [
              ...flags,
              '-O0',
              '-w',
              join(REFERENCE, 'src/main.c'),
              ...library,
              '-o',
              program,
            ]);
            const [command, ...args] = [...emulator, program, ...files];
            return spawnSync(command, args, { encoding: 'utf8' }).stdout;
          });
        const lib = join(REFERENCE, 'lib');
        const expected = outputs(
          `-I${lib}`,
          '-fno-sanitize=all',
          join(lib, 'sha1.c'),
          join(lib, 'ubc_check.c'),
        );
        expect(expected.map((output) => output.match(/\*coll\*/g).length)).toEqual([4, 5]);
        expect(outputs(`-I${directory}/sha1dc`, `-L${directory}`, '-lsha1detectcoll')).toEqual(
          expected,
        );
      },
      SLOW,
    );

    if (name !== 'addon') return;

    testWith(
      ...tools,
      REFERENCE,
      'pkg-config',
      'nm',
      'readelf',
    )(
      "installed beside the reference's shared library, it never puts its header before that code",
      () => {
        const prefix = scratch();
        const [lib, header] = [join(prefix, 'lib'), join(prefix, 'include/sha1dc/sha1.h')];
        const install = (...targets) =>
          expect(make([...targets, 'install', `PREFIX=${prefix}`]).stderr).toBe('');
        const throughPkgConfig = () => {
          const env = { ...process.env, PKG_CONFIG_PATH: join(lib, 'pkgconfig') };
          const words = execFileSync('pkg-config', ['--cflags', '--libs', 'sha1dc-fast'], { env });
          const options = words.toString().trim().split(' ');
          return runUser(build, 'sha1dc/sha1.h', ...options, `-Wl,-rpath,${lib}`);
        };

        install();
        expect(readdirSync(lib).filter((file) => file.includes('.so'))).toEqual([]);
        const reference = ['sha1.c', 'ubc_check.c'].map((file) => join(REFERENCE, 'lib', file));
        const theirs = join(lib, 'libsha1detectcoll.so');
        execFileSync(cc, ['-w', '-shared', '-fPIC', ...reference, '-o', theirs]);
        expect(runUser(build, header, `-L${lib}`, '-lsha1detectcoll')).toMatch(
          /undefined.*SHA1DCFastInit/,
        );
        expect(throughPkgConfig()).toBe(ABC);

        install('shared');
        const ours = join(lib, 'libsha1dc-fast.so');
        expect(execFileSync('readelf', ['-d', ours]).toString()).toMatch(
          /SONAME.*\[libsha1dc-fast\.so\.1\]/,
        );
        expect(symbolsOf(ours, '-D').filter((symbol) => !symbol.startsWith('SHA1DC'))).toEqual([]);
        expect(throughPkgConfig()).toBe(ABC);
      },
      SLOW,
    );

    testWith(...tools, REFERENCE)('code that was compiled with the plain names still links', () => {
      const header = join(REFERENCE, 'lib/sha1.h');
      expect(runUser(build, header, join(directory, 'libsha1detectcoll.a'))).toBe(ABC);
    });
  },
);
