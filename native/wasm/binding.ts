/** The WebAssembly build of the core, in the shape of the addon. It needs nothing of Node. */
import { parseKernelId, widthOf } from '../../solver/kernel-id.ts';
import type { Binding, Kernel } from '../binding.ts';
import { wasmHasher } from './hasher.ts';
import { Instance } from './instance.ts';
import { runRound, wallSeconds } from './timing.ts';

function listKernels({ call, kernels }: Instance): Kernel[] {
  return Array.from(kernels, ([id, kernel]) => {
    const { compress, isa, budget } = parseKernelId(id)!;
    return {
      id,
      compress,
      isa,
      budget: budget!,
      width: widthOf(compress),
      supported: call.sha1scope_kernel_supported(kernel) !== 0,
      default: kernel === call.sha1scope_kernel_default(),
      defaultMany: kernel === call.sha1scope_kernel_default_many(),
      pairDefault: call.is_pair_default(kernel) !== 0,
    };
  });
}

/** Compiles the module, or throws with a remedy. `notice` says why the native core does not run; a browser has none. */
function instantiate(module: Uint8Array, notice?: string): Instance {
  try {
    return new Instance(module);
  } catch (cause) {
    if (cause instanceof RangeError) throw cause; // Out of stack or of memory.
    const remedy = notice
      ? `allow that, or use the native core (${notice})`
      : "allow that, as 'wasm-unsafe-eval' does in a content security policy";
    const message = `sha1scope cannot compile its WebAssembly here (${(cause as Error).message}); ${remedy}`;
    throw Object.assign(new Error(message, { cause }), { code: 'ERR_SHA1SCOPE_NO_CORE' });
  }
}

export function wasmBinding(module: Uint8Array, notice?: string): Binding {
  const core = instantiate(module, notice);
  const version = core.call.compiler_version();
  return {
    compiler: `clang ${Math.floor(version / 100)}.${version % 100} for WebAssembly`,
    hideCpuFeatures(features) {
      core.call.sha1scope_hide_cpu_features(features);
      return core.call.sha1scope_cpu_features();
    },
    listKernels: () => listKernels(core),
    hasher: wasmHasher(core),
    threadSeconds: wallSeconds,
    startTrials(trials) {
      const stopping = new AbortController();
      return { round: runRound(core, trials, stopping.signal), stop: () => stopping.abort() };
    },
  };
}
