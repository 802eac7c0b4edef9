// What the worker uses of the module that wasm-bindgen writes for the engine.
export function initSync(options: { module: WebAssembly.Module }): unknown;

export class Responder {
  answer(command: unknown): Uint8Array;
}
