import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { expect, test } from '@playwright/test';
import { packagedApp } from './packaged.ts';

test('the packaged app cannot be run as Node, debugged, or given other code', async () => {
  const wire = await getCurrentFuseWire(packagedApp());
  const isOn = (fuse) => String.fromCharCode(wire[FuseV1Options[fuse]]) === '1';
  const fuses = [
    'RunAsNode',
    'EnableNodeOptionsEnvironmentVariable',
    'EnableNodeCliInspectArguments',
    'GrantFileProtocolExtraPrivileges',
    'OnlyLoadAppFromAsar',
    'EnableEmbeddedAsarIntegrityValidation',
  ];
  expect(fuses.filter(isOn)).toEqual([
    'OnlyLoadAppFromAsar',
    'EnableEmbeddedAsarIntegrityValidation',
  ]);
});
