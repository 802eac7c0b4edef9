import initUnpack, { unpack } from "./unpack.js";

/** The page and the engine, as one WebAssembly module. */
export const program: Promise<WebAssembly.Module> = load();

async function load(): Promise<WebAssembly.Module> {
  const [response] = await Promise.all([fetch(new URL("page_bg.wasm.lzma", import.meta.url)), initUnpack()]);
  const bytes = response.ok && unpack(new Uint8Array(await response.arrayBuffer()));
  if (!bytes) {
    throw new Error(`${response.url} is missing or damaged`);
  }
  return WebAssembly.compile(bytes);
}
