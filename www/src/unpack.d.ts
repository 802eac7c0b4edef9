// What we use of the module that wasm-bindgen writes for `web/src/bin/unpack.rs`.
export default function init(): Promise<unknown>;
export function unpack(packed: Uint8Array): Uint8Array<ArrayBuffer> | undefined;
