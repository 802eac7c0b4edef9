// The entry point.
import * as glue from "./glue.ts";
import init, { showPage } from "./page.js";
import { program } from "./program.ts";

Object.assign(globalThis, { glue });

try {
  await init({ module_or_path: await program });
  showPage();
} catch (error) {
  document
    .querySelector(".loading")
    ?.replaceChildren(`oword did not load. Try reloading the page. (${error})`);
}

// Pages that are not served securely have no service workers, and a browser may refuse one.
// Either way oword works, only not offline.
navigator.serviceWorker?.register("offline.js").catch(console.warn);
