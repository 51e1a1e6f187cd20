import { readFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { COMPILER, CPU_FEATURES, type Kernel, KERNELS } from '../../native/kernels.ts';
import { packageFile } from '../../native/package-root.ts';
import { builtInKernel, resolveKernel } from '../kernels.ts';
import type { Machine } from '../runs/schema.ts';

export interface KernelList {
  readonly cpu: string;
  readonly machine: Machine;
  /** The kernel that hashing and verifying use: the user's choice, or else the built-in one. */
  readonly active: string;
  readonly builtIn: string;
  /** `default` marks the active one. */
  readonly kernels: readonly Kernel[];
}

export function productVersion(): string {
  const manifest = readFileSync(packageFile('package.json'), 'utf8');
  return (JSON.parse(manifest) as { version: string }).version;
}

export function describeMachine(): Machine {
  const { electron, node } = process.versions;
  return {
    cpu: cpus()[0]?.model.replaceAll(/\s+/g, ' ').trim() || `${process.arch} CPU`,
    architecture: process.arch,
    platform: process.platform,
    cores: availableParallelism(),
    features: [...CPU_FEATURES],
    compiler: COMPILER,
    runtime: electron ? `Electron ${electron}` : `Node ${node}`,
  };
}

export function listKernels(): KernelList {
  const machine = describeMachine();
  const active = resolveKernel().id;
  return {
    cpu: machine.cpu,
    machine,
    active,
    builtIn: builtInKernel().id,
    kernels: KERNELS.map((kernel) => ({ ...kernel, default: kernel.id === active })),
  };
}
