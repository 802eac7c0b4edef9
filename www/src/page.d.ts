// What we use of the module that wasm-bindgen writes for the page.
export default function init(): Promise<unknown>;
