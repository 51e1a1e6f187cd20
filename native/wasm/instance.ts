/** The running module: its functions and its memory. */

type Address = number;

/** The module's exports, from hash/sha1scope.h and glue.c. A `bool` is 0 or 1. */
interface Exports {
  readonly memory: { readonly buffer: ArrayBuffer; grow(pages: number): void };
  readonly __stack_pointer: { value: Address };
  sha1scope_init(context: Address, kernel: Address, modes: number): void;
  sha1scope_update(context: Address, data: Address, length: number): void;
  sha1scope_final(context: Address, digest: Address): number;
  sha1scope_kernel_at(index: number): Address;
  sha1scope_kernel_supported(kernel: Address): number;
  sha1scope_kernel_default(): Address;
  sha1scope_kernel_default_many(): Address;
  sha1scope_cpu_features(): number;
  sha1scope_hide_cpu_features(features: number): void;
  freeMemory(): Address;
  compilerVersion(): number;
  kernelId(kernel: Address): Address;
  isPairDefault(kernel: Address): number;
  attacks(context: Address): number;
  setKernel(context: Address, kernel: Address): void;
  setPiece(piece: Address, context: Address, data: Address, length: number, digest: Address): void;
  updateMany(pieces: Address, count: number): void;
  inspect(context: Address, block: Address, report: Address): Address;
  feed(
    kernel: Address,
    modes: number,
    style: number,
    data: Address,
    lengths: Address,
    count: number,
  ): Address;
}

/** The part of the WebAssembly API that is used here, since Node's types leave it out. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Exports };
};

const PAGE_BYTES = 65_536;

export class Instance {
  readonly call: Exports;
  /** By id. */
  readonly kernels = new Map<string, Address>();
  /** It is replaced when the memory grows. */
  bytes: Uint8Array;
  readonly #free: Address;
  readonly #stackTop: Address;

  constructor(module: Uint8Array) {
    this.call = new WebAssembly.Instance(new WebAssembly.Module(module)).exports;
    this.bytes = new Uint8Array(this.call.memory.buffer);
    this.#free = (this.call.freeMemory() + 63) & ~63;
    this.#stackTop = this.call.__stack_pointer.value;
    for (let kernel; (kernel = this.call.sha1scope_kernel_at(this.kernels.size));) {
      const id = this.call.kernelId(kernel);
      const name = this.bytes.subarray(id, this.bytes.indexOf(0, id));
      this.kernels.set(String.fromCharCode(...name), kernel);
    }
  }

  /** Room to work in, until the next call. No state is kept there, so all calls share it. */
  reserve(length: number): Address {
    // An exception, such as a stack overflow, leaves C's stack as deep as it was.
    this.call.__stack_pointer.value = this.#stackTop;
    const lacking = this.#free + length - this.bytes.length;
    if (lacking > 0) {
      this.call.memory.grow(Math.ceil(lacking / PAGE_BYTES));
      this.bytes = new Uint8Array(this.call.memory.buffer);
    }
    return this.#free;
  }

  runnableKernel(id: string): Address {
    const kernel = this.kernels.get(id);
    if (!kernel || !this.call.sha1scope_kernel_supported(kernel))
      throw new Error(`kernel ${id} cannot run here`);
    return kernel;
  }
}
