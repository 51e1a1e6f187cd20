/** The running module: its functions and its memory. */

type Address = number;

/** The module's exports, from hash/sha1scope.h and glue.c. A `bool` is 0 or 1. scripts/wasm.mjs reads the functions' names here. */
interface Exports {
  readonly memory: { readonly buffer: ArrayBuffer; grow(pages: number): void };
  readonly __stack_pointer: { value: Address };
  /** Where C's data ends. The memory from here on is JavaScript's. */
  readonly __heap_base: { value: Address };
  sha1scope_init(context: Address, kernel: Address, modes: number): void;
  sha1scope_update(context: Address, data: Address, length: number): void;
  sha1scope_final(context: Address, digest: Address): number;
  sha1scope_kernel_at(index: number): Address;
  sha1scope_kernel_supported(kernel: Address): number;
  sha1scope_kernel_default(): Address;
  sha1scope_kernel_default_many(): Address;
  sha1scope_cpu_features(): number;
  sha1scope_hide_cpu_features(features: number): void;
  compiler_version(): number;
  kernel_id(kernel: Address): Address;
  is_pair_default(kernel: Address): number;
  attacks(context: Address): number;
  set_kernel(context: Address, kernel: Address): void;
  set_piece(piece: Address, context: Address, data: Address, length: number, digest: Address): void;
  update_many(pieces: Address, count: number): void;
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
  /** Each kernel's address, by its id. */
  readonly kernels = new Map<string, Address>();
  /** A view of the whole memory, which is replaced when that grows. */
  bytes: Uint8Array;
  readonly #free: Address;
  readonly #stackTop: Address;

  constructor(module: Uint8Array) {
    this.call = new WebAssembly.Instance(new WebAssembly.Module(module)).exports;
    this.bytes = new Uint8Array(this.call.memory.buffer);
    this.#free = (this.call.__heap_base.value + 63) & ~63;
    this.#stackTop = this.call.__stack_pointer.value;
    for (let kernel; (kernel = this.call.sha1scope_kernel_at(this.kernels.size));) {
      const id = this.call.kernel_id(kernel);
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
