import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { core } from '../../native/core.ts';
import { manifest } from '../../native/package-root.ts';
import { builtInKernel, compiledKernels, resolveKernel } from '../kernels.ts';
import type { Machine } from '../runs/schema.ts';

export const productVersion = (): string => manifest().version;

/** The CPU's family and model, which tell generations apart. On macOS the CPU's name does that. */
function cpuModel(): string | undefined {
  const { PROCESSOR_IDENTIFIER = '' } = process.env;
  const facts = existsSync('/proc/cpuinfo')
    ? readFileSync('/proc/cpuinfo', 'utf8')
    : PROCESSOR_IDENTIFIER;
  const fields = ['family', 'model', 'implementer', 'part'].flatMap((field) => {
    const value = new RegExp(String.raw`\b${field}[\s:]+(0x\w+|\d+)`, 'i').exec(facts)?.[1];
    return value ? [`${field} ${value}`] : [];
  });
  return fields.join(' ') || undefined;
}

export function describeMachine(): Machine {
  const { electron, node } = process.versions;
  const model = cpuModel();
  return {
    cpu: cpus()[0]?.model.replaceAll(/\s+/g, ' ').trim() || `${process.arch} CPU`,
    ...(model && { cpuModel: model }),
    architecture: process.arch,
    platform: process.platform,
    cores: availableParallelism(),
    features: core().features ?? [],
    compiler: core().binding.compiler,
    runtime: electron ? `Electron ${electron}` : `Node ${node}`,
  };
}

export type KernelList = ReturnType<typeof listKernels>;

export function listKernels() {
  const machine = describeMachine();
  const { name, notice } = core();
  const active = resolveKernel().id;
  const activeMany = resolveKernel(undefined, 'many').id;
  return {
    cpu: machine.cpu,
    machine,
    core: name,
    /** With WebAssembly: why that runs, and how to get the native core. */
    ...(notice && { coreNotice: notice }),
    /** The kernel that a lone message gets: the user's choice, or else the built-in one. */
    active,
    builtIn: builtInKernel().id,
    /** The same for many messages, as when verifying. */
    activeMany,
    builtInMany: builtInKernel('many').id,
    kernels: compiledKernels().map((kernel) => ({
      ...kernel,
      default: kernel.id === active,
      defaultMany: kernel.id === activeMany,
    })),
  };
}
