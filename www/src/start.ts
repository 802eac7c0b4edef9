// The entry point. The page's `main` runs as soon as its WebAssembly is ready.
import init from "./page.js";

await init();
