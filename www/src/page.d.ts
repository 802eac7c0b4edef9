// What we use of the module that wasm-bindgen writes for `web/src/main.rs`.
export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function initSync(options: { module: WebAssembly.Module }): unknown;
export function showPage(): void;

export class Responder {
  answer(command: unknown): Uint8Array;
}
