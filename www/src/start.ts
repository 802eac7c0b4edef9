// The entry point. The page's `main` runs as soon as its WebAssembly is ready.
import init from "./page.js";

await init();

// Pages that are not served securely have no service workers, and a browser may refuse one.
// Either way oword works, only not offline.
navigator.serviceWorker?.register("offline.js").catch(console.warn);
