// The engine is fetched and compiled once, while the page's own WebAssembly loads. Every worker then starts
// from the same module, so replacing one takes milliseconds.
const engine: Promise<WebAssembly.Module> = fetch(new URL("engine_bg.wasm", import.meta.url))
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

/** Starts a worker. Its first message says that it is ready. */
export function spawnWorker(): Worker {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  engine.then(
    (module) => worker.postMessage(module),
    (error) => worker.dispatchEvent(new ErrorEvent("error", { message: `it did not load (${error})` })),
  );
  return worker;
}
