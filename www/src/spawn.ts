import { program } from "./program.ts";

/** Starts a worker, which says when it is ready. That takes milliseconds, as its program is already compiled. */
export function spawnWorker(): Worker {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  program.then((module) => worker.postMessage(module));
  return worker;
}
